package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlSyntaxException;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Rules;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.explorer.json.Fields;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.json.RuleJson;
import io.pocketbus.explorer.web.Call;
import io.pocketbus.explorer.web.Refusal;
import io.pocketbus.explorer.web.Routes;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subscription's rules, and the trial of one that is being written. */
final class RulesApi {
    private static final int EVENTS_SEARCHED = 20_000;
    private static final int MESSAGES_TRIED = 20;

    private final Pocketbus bus;
    private final ServiceBusAdministrationClient admin;
    private final Inspector inspector;

    RulesApi(Pocketbus bus) {
        this.bus = bus;
        this.admin = bus.admin();
        this.inspector = Adapters.inspector(bus);
    }

    void addTo(Routes routes) {
        routes.json(
                "GET correlation-fields",
                call -> Json.object()
                        .set(
                                "fields",
                                Json.array(
                                        List.of(CorrelationField.values()), field -> TextNode.valueOf(field.label()))));
        routes.json(
                "GET rules?path",
                call -> Json.object()
                        .set(
                                "rules",
                                Json.array(admin.listRules(call.path().name(), subscription(call)), RuleJson::write)));
        routes.json("POST rule?path&name BODY", call -> {
            RuleProperties rule = read(call, call.required("name"));
            return RuleJson.write(admin.createRule(
                    call.path().name(), subscription(call), rule.name(), rule.filter(), rule.action()));
        });
        routes.json("PUT rule?path&name BODY", call -> {
            RuleProperties rule = read(call, call.required("name"));
            return RuleJson.write(admin.updateRule(
                    call.path().name(), subscription(call), rule.name(), rule.filter(), rule.action()));
        });
        routes.action(
                "DELETE rule?path&name",
                call -> admin.deleteRule(call.path().name(), subscription(call), call.required("name")));
        routes.json("POST rule/try?path BODY", this::tryOut);
    }

    /** Applies a rule to the latest messages that the topic took in, newest first. */
    private JsonNode tryOut(Call call) {
        RuleProperties rule = read(call, "trial");
        String topic = admin.getTopic(call.path().name()).name();
        List<BrokerEvent> events =
                bus.eventsAfter(Math.max(0, inspector.tracePosition().latest() - EVENTS_SEARCHED), EVENTS_SEARCHED);
        ArrayNode tried = Json.object().arrayNode();
        for (int i = events.size() - 1; i >= 0 && tried.size() < MESSAGES_TRIED; i--) {
            BrokerEvent event = events.get(i);
            if (Story.takesIn(event) && event.entityPath().equals(topic)) {
                ObjectNode json =
                        tried.addObject().put("messageId", event.message().messageId());
                Json.putIfPresent(json, "subject", event.message().subject());
                json.set("verdict", RuleJson.write(inspector.verdict(rule, event)));
            }
        }
        return Json.object().set("messages", tried);
    }

    private RuleProperties read(Call call, String name) {
        Fields body = call.body();
        RuleFilter filter = RuleJson.readFilter(body);
        SqlRuleAction action = RuleJson.readAction(body);
        requireValid(body.has("sql") ? "sql" : "correlation", filter, null);
        requireValid("action", new TrueRuleFilter(), action);
        return new RuleProperties(name, filter, action, inspector.now());
    }

    private static void requireValid(String field, RuleFilter filter, @Nullable SqlRuleAction action) {
        try {
            Rules.evaluate(filter, action, ServiceBusMessage.of(""));
        } catch (IllegalArgumentException mistake) {
            int position = mistake instanceof SqlSyntaxException syntax ? syntax.position() : -1;
            throw new Refusal(400, mistake.getMessage(), field, position);
        }
    }

    private static String subscription(Call call) {
        EntityPath path = call.path();
        if (path.subscription() == null || path.subQueue() != null) {
            throw new IllegalArgumentException("Only a subscription has rules, but '" + path
                    + "' is none. Give a path such as events/subscriptions/audit.");
        }
        return path.subscription();
    }
}
