package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pocketbus.core.inspect.EntityView;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.explorer.json.EntityJson;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.web.Streams;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one tab has not yet been told. Each line brings it up to date, so a line that was never sent is not missed. */
final class Changes implements Streams.Source {
    static final Duration PAUSE = Duration.ofMillis(125);

    /** Counts and the clock would only flicker if they came with every line. */
    private static final int LINES_FOR_EACH_COUNT = 4;

    private final Inspector inspector;
    private final Supplier<ObjectNode> namespace;
    private final @Nullable LiveList live;
    private @Nullable Map<EntityPath, EntityView> toldEntities;
    private @Nullable ObjectNode toldLive;
    private int turn;

    Changes(Inspector inspector, Supplier<ObjectNode> namespace, @Nullable LiveList live) {
        this.inspector = inspector;
        this.namespace = namespace;
        this.live = live;
    }

    @Override
    public @Nullable JsonNode next() {
        ObjectNode line = Json.object();
        if (turn++ % LINES_FOR_EACH_COUNT == 0) {
            line.set("namespace", namespace.get());
            addEntities(line);
        }
        ObjectNode list = live == null ? null : live.read();
        if (list != null && !list.equals(toldLive)) {
            toldLive = list;
            line.set("live", list);
        }
        return line.isEmpty() ? null : line;
    }

    private void addEntities(ObjectNode line) {
        Map<EntityPath, EntityView> gone = toldEntities == null ? new HashMap<>() : toldEntities;
        Map<EntityPath, EntityView> present = new HashMap<>();
        List<EntityView> changed = new ArrayList<>();
        for (EntityView entity : inspector.entities()) {
            present.put(entity.path(), entity);
            if (!entity.equals(gone.remove(entity.path()))) {
                changed.add(entity);
            }
        }
        if (toldEntities == null || !changed.isEmpty() || !gone.isEmpty()) {
            line.set("changed", Json.array(changed, EntityJson::summary));
            line.set("removed", Json.array(gone.keySet(), path -> TextNode.valueOf(path.toString())));
        }
        toldEntities = present;
    }
}
