package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.inspect.Deadline;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.web.Refusal;
import io.pocketbus.explorer.web.Routes;
import java.time.Duration;
import java.util.List;

/** The coming deadlines, and moving a clock that can be moved. */
final class TimeApi {
    private final Pocketbus bus;
    private final Inspector inspector;

    TimeApi(Pocketbus bus) {
        this.bus = bus;
        this.inspector = Adapters.inspector(bus);
    }

    void addTo(Routes routes) {
        routes.json(
                "GET deadlines?limit",
                call -> Json.object()
                        .set(
                                "deadlines",
                                Json.array(inspector.deadlines(call.limit("limit", 100, 1000)), TimeApi::write)));
        routes.json("POST time/advance BODY", call -> {
            Duration by = call.body().allowing("by").duration("by");
            if (by == null) {
                throw new IllegalArgumentException("Say how far to advance, as in {\"by\": \"PT5M\"}.");
            }
            return advance(by);
        });
        routes.json("POST time/next", call -> advance(untilNextDeadline()));
    }

    private Duration untilNextDeadline() {
        List<Deadline> next = inspector.deadlines(1);
        if (next.isEmpty()) {
            throw new Refusal(409, "Nothing is due, so there is no deadline to step to.");
        }
        Duration until = Duration.between(inspector.now(), next.get(0).time());
        return until.isNegative() ? Duration.ZERO : until;
    }

    private JsonNode advance(Duration by) {
        VirtualTime time = bus.virtualTime();
        if (time == null) {
            throw new Refusal(
                    409,
                    "The namespace follows the real clock. Start the server with --clock movable,"
                            + " or build the namespace on a VirtualTime.");
        }
        try {
            time.advance(by);
        } catch (AssertionError handlerIsBlocked) {
            throw new Refusal(409, handlerIsBlocked.getMessage());
        }
        return Json.object().put("now", time.now().toString());
    }

    private static ObjectNode write(Deadline deadline) {
        ObjectNode json = Json.object()
                .put("time", deadline.time().toString())
                .put("kind", Json.name(deadline.kind()))
                .put("entityPath", deadline.entityPath());
        Json.putIfPresent(json, "messageId", deadline.messageId());
        Json.putIfPresent(json, "sessionId", deadline.sessionId());
        return json;
    }
}
