package io.pocketbus.explorer.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.json.MessageJson;
import io.pocketbus.explorer.live.Feed;
import io.pocketbus.explorer.web.Call;
import io.pocketbus.explorer.web.Routes;
import io.pocketbus.explorer.web.Streams;
import java.io.OutputStreamWriter;
import java.util.List;

/** The namespace as a whole: its figures, its latest messages and events, and the stream that pushes them. */
final class NamespaceApi {
    private final Pocketbus bus;
    private final Inspector inspector;
    private final Feed feed;
    private final Streams streams;

    NamespaceApi(Pocketbus bus, Feed feed, Streams streams) {
        this.bus = bus;
        this.inspector = Adapters.inspector(bus);
        this.feed = feed;
        this.streams = streams;
    }

    void addTo(Routes routes) {
        routes.json("GET namespace", call -> describe());
        routes.action("POST reset", call -> bus.reset());
        routes.add("GET config", call -> call.respondWithFile("Config.json", "application/json", config()));
        routes.json("GET events?after&limit", this::events);
        routes.json("GET live?only&text&limit", call -> new LiveList(feed, call).read());
        routes.add("GET stream?live&only&text&limit", this::stream);
    }

    private byte[] config() {
        return Json.bounded(out -> Adapters.writeConfig(bus, new OutputStreamWriter(out, UTF_8)));
    }

    private ObjectNode describe() {
        ObjectNode json = Json.object()
                .put("name", bus.name())
                .put("tier", Json.name(bus.tier()))
                .put("dialect", Json.name(bus.dialect()))
                .put("clock", bus.virtualTime() == null ? "real" : "movable")
                .put("now", inspector.now().toString())
                .put("memoryUsed", bus.memoryUsed());
        ObjectNode counts = json.putObject("counts");
        for (BrokerEvent.Kind kind : BrokerEvent.Kind.values()) {
            counts.put(Json.name(kind), bus.count(kind));
        }
        return json;
    }

    private JsonNode events(Call call) {
        List<BrokerEvent> events = bus.eventsAfter(call.number("after", 0), call.limit("limit", 100, 1000));
        return Json.object().set("events", Json.array(events, MessageJson::write));
    }

    private void stream(Call call) {
        LiveList live = call.flag("live") ? new LiveList(feed, call) : null;
        streams.open(call, Changes.PAUSE, new Changes(inspector, this::describe, live));
    }
}
