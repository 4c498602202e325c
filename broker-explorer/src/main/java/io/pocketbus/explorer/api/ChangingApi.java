package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.core.inspect.Stop;
import io.pocketbus.explorer.json.Draft;
import io.pocketbus.explorer.json.Fields;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.json.RuleJson;
import io.pocketbus.explorer.web.Call;
import io.pocketbus.explorer.web.Routes;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Sends, deletes, resubmits and purges messages. */
final class ChangingApi {
    private final Pocketbus bus;
    private final Inspector inspector;

    ChangingApi(Pocketbus bus) {
        this.bus = bus;
        this.inspector = Adapters.inspector(bus);
    }

    void addTo(Routes routes) {
        routes.json(
                "POST dry-run?path BODY",
                call -> Json.object()
                        .set("stops", Json.array(inspector.dryRun(call.path(), draft(call)), ChangingApi::write)));
        routes.json("POST messages?path BODY", this::send);
        routes.action(
                "DELETE message?path&sequenceNumber",
                call -> inspector.delete(call.path(), call.number("sequenceNumber")));
        routes.json("POST resubmit?path BODY", this::resubmit);
        routes.json("POST purge?path", call -> Json.object().put("count", bus.purge(call.required("path"))));
    }

    private JsonNode send(Call call) {
        ServiceBusMessage message = draft(call);
        try (ServiceBusClient client = bus.client()) {
            client.getQueueSender(call.required("path")).sendMessage(message);
        }
        return Json.object().put("messageId", message.messageId());
    }

    private ServiceBusMessage draft(Call call) {
        return new Draft(call.body(), inspector.now()).toMessage();
    }

    private JsonNode resubmit(Call call) {
        Fields body = call.body().allowing("sequenceNumbers", "search", "edit");
        Draft edit = new Draft(body.child("edit"), inspector.now());
        Predicate<HeldMessage> chosen = held -> true;
        if (body.has("sequenceNumbers")) {
            Set<Long> numbers = body.texts("sequenceNumbers").stream()
                    .map(text -> Json.wholeNumber("sequenceNumbers", text, 0, Long.MAX_VALUE))
                    .collect(Collectors.toSet());
            chosen = held -> numbers.contains(held.sequenceNumber());
        }
        if (body.has("search")) {
            Fields wanted = body.child("search").allowing("text", "part");
            Search search = new Search(wanted.required("text"), wanted.optional("part"));
            chosen = chosen.and(held -> search.test(held.message()));
        }
        return Json.object().put("count", inspector.resubmit(call.path(), chosen, edit::applyTo));
    }

    private static ObjectNode write(Stop stop) {
        ObjectNode json = Json.object()
                .put("entityPath", stop.entityPath())
                .put("depth", stop.depth())
                .put("outcome", Json.name(stop.outcome()));
        Json.putIfPresent(json, "note", stop.note());
        return json.set("rules", Json.array(stop.verdicts(), RuleJson::write));
    }
}
