package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.faults.Effect;
import io.pocketbus.core.faults.FaultInjector;
import io.pocketbus.explorer.json.Fields;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.web.Call;
import io.pocketbus.explorer.web.Routes;
import io.pocketbus.spi.EntityPath;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Makes the namespace fail as Azure sometimes does. */
final class FaultsApi {
    private final Pocketbus bus;

    FaultsApi(Pocketbus bus) {
        this.bus = bus;
    }

    void addTo(Routes routes) {
        routes.json("GET faults", call -> describe());
        routes.action("POST faults BODY", this::plan);
        routes.action("DELETE faults", call -> faults().clear());
        routes.json("POST faults/chaos BODY", this::chaos);
        routes.action("POST faults/lose-locks?path", call -> {
            if (call.optional("path") == null) {
                faults().loseLocks();
            } else {
                faults().loseLocks(call.path());
            }
        });
        routes.action("POST faults/drop-connections", call -> faults().dropConnections());
        routes.action("POST faults/close-idle-connections", call -> faults().closeIdleConnections());
    }

    private FaultInjector faults() {
        return FaultInjector.of(Adapters.hooks(bus));
    }

    private JsonNode describe() {
        ObjectNode json = Json.object();
        json.set("pending", Json.array(faults().pending(), fault -> {
            ObjectNode planned = Json.object()
                    .put("operation", Json.name(fault.kind()))
                    .put("effect", Json.name(fault.effect()))
                    .put("remaining", fault.remaining());
            Json.putIfPresent(planned, "path", fault.aim());
            return planned;
        }));
        return json.set("injected", Json.array(faults().log(), TextNode::valueOf));
    }

    private void plan(Call call) {
        Fields body = call.body().allowing("operation", "effect", "path", "count");
        int count = Objects.requireNonNullElse(body.optional("count", "a whole number", Integer::valueOf), 1);
        faults().plan(
                        aimOf(body),
                        body.choice("operation", io.pocketbus.core.hooks.Call.Kind.class),
                        body.choice("effect", Effect.class),
                        count);
    }

    private JsonNode chaos(Call call) {
        Fields body = call.body().allowing("probability", "seed", "path");
        Double probability = body.optional("probability", "a number from 0 to 1", Double::valueOf);
        if (probability == null) {
            throw new IllegalArgumentException("Say how likely a call is to fail, as in {\"probability\": 0.1}.");
        }
        long seed = Objects.requireNonNullElse(body.optional("seed", "a whole number", Long::valueOf), (long)
                ThreadLocalRandom.current().nextInt());
        faults().chaos(aimOf(body), probability, seed);
        return Json.object().put("seed", seed);
    }

    /** A fault aimed at a misspelt entity would never strike, so the entity must exist. */
    private @Nullable EntityPath aimOf(Fields body) {
        String path = body.optional("path");
        if (path == null) {
            return null;
        }
        EntityPath aim = EntityPath.parse(path);
        var unused = Adapters.inspector(bus).entity(aim.withSubQueue(null));
        return aim;
    }
}
