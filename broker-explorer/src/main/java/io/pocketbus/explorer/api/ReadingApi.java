package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.inspect.HeldState;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.core.inspect.SessionView;
import io.pocketbus.explorer.json.Bodies;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.json.MessageJson;
import io.pocketbus.explorer.web.Call;
import io.pocketbus.explorer.web.Refusal;
import io.pocketbus.explorer.web.Routes;
import io.pocketbus.explorer.web.Streams;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at messages and sessions. Nothing here locks a message, counts a delivery or keeps an entity alive. */
final class ReadingApi {
    private static final int USUAL_BODY_LIMIT = 256 * 1024;
    private static final int MOST_BODY_BYTES = 1024 * 1024;
    /** For the bodies of one answer, and again for its properties. As JSON they can take six times as much. */
    private static final int MOST_BYTES_SHOWN =
            (int) Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 128);

    private static final int BYTES_FOR_A_PROPERTY = 64;
    private static final int MOST_ITEMS = 1000;

    private final Pocketbus bus;
    private final Inspector inspector;
    private final Streams streams;

    ReadingApi(Pocketbus bus, Streams streams) {
        this.bus = bus;
        this.inspector = Adapters.inspector(bus);
        this.streams = streams;
    }

    void addTo(Routes routes) {
        routes.json("GET messages?path&state&from&limit&bodyLimit", this::list);
        routes.add(
                "GET search?path&text&part&state&from&limit&bodyLimit",
                call -> streams.open(call, Duration.ofMillis(1), new Scan(call)));
        routes.json(
                "GET message?path&sequenceNumber&bodyLimit",
                call -> MessageJson.write(
                        inspector.message(call.path(), call.number("sequenceNumber")), bodyLimit(call, 1)));
        routes.json(
                "GET explain?messageId&path&sequenceNumber&event&quick&bodyLimit",
                call -> story(call, call.flag("quick")).toJson(bodyLimit(call, 1)));
        routes.add("GET body?messageId&path&sequenceNumber&event", this::body);
        routes.json("GET sessions?path&from&limit", this::sessions);
    }

    private JsonNode list(Call call) {
        int limit = call.limit("limit", 50, MOST_ITEMS);
        int bodyLimit = bodyLimit(call, limit);
        List<HeldMessage> found = inspector.messages(
                call.path(), call.choice("state", HeldState.class), call.number("from", 0), limit + 1);
        int fitting = 0;
        for (long bytes = 0; fitting < Math.min(limit, found.size()) && bytes < MOST_BYTES_SHOWN; fitting++) {
            bytes += sizeOfProperties(found.get(fitting));
        }
        return page(
                "messages", found, fitting, held -> MessageJson.write(held, bodyLimit), HeldMessage::sequenceNumber);
    }

    private JsonNode sessions(Call call) {
        int limit = call.limit("limit", 50, MOST_ITEMS);
        List<SessionView> found =
                inspector.sessions(call.path(), Objects.requireNonNullElse(call.optional("from"), ""), limit + 1);
        return page("sessions", found, limit, session -> write(session, bodyLimit(call, limit)), SessionView::id);
    }

    private void body(Call call) {
        ServiceBusMessage message = story(call, true)
                .content()
                .orElseThrow(() -> new Refusal(404, "No entity holds a message with this id, and the trace has none."));
        call.respondWithFile(
                "body.bin", "application/octet-stream", Bodies.copyOf(Bodies.bytesOf(message), Integer.MAX_VALUE));
    }

    private Story story(Call call, boolean quick) {
        Story.Place wanted =
                call.optional("path") == null ? null : new Story.Place(call.path(), call.number("sequenceNumber"));
        return new Story(bus, call.required("messageId"), wanted, call.number("event", 0), quick);
    }

    /** One more than the limit has been fetched, to learn where the next page starts. */
    private static <T> JsonNode page(
            String name, List<T> found, int limit, Function<T, JsonNode> toJson, Function<T, Object> position) {
        ObjectNode json = Json.object();
        Json.putIfPresent(json, "next", found.size() > limit ? position.apply(found.get(limit)) : null);
        return json.set(name, Json.array(found.subList(0, Math.min(limit, found.size())), toJson));
    }

    private static JsonNode write(SessionView session, int bodyLimit) {
        ObjectNode json = Json.object().put("sessionId", session.id()).put("messageCount", session.messageCount());
        Json.putIfPresent(json, "holder", session.holder());
        Json.putIfPresent(json, "lockedUntil", session.lockedUntil());
        if (session.state() != null) {
            Bodies.write(json, session.state(), bodyLimit);
        }
        return json;
    }

    private static long sizeOfProperties(HeldMessage held) {
        ServiceBusMessage message = held.message();
        return Plumbing.propertiesSize(message)
                + (long) BYTES_FOR_A_PROPERTY * message.applicationProperties().size();
    }

    /** The bodies of one answer share a bound, so that a page of large messages cannot fill the heap. */
    private static int bodyLimit(Call call, int messages) {
        return Math.min(call.limit("bodyLimit", USUAL_BODY_LIMIT, MOST_BODY_BYTES), MOST_BYTES_SHOWN / messages);
    }

    /** A search, page by page. It holds the namespace's lock only to fetch a page, and ends when its reader leaves. */
    private final class Scan implements Streams.Source {
        private static final int PAGE = 1000;
        private static final long NANOS_A_LINE = 40_000_000;

        private final EntityPath path;
        private final @Nullable HeldState state;
        private final Search search;
        private final int bodyLimit;
        private final Deque<HeldMessage> unread = new ArrayDeque<>();
        private int hitsWanted;
        private long searched;

        Scan(Call call) {
            path = call.path();
            state = call.choice("state", HeldState.class);
            search = new Search(call.required("text"), call.optional("part"));
            hitsWanted = call.limit("limit", 100, MOST_ITEMS);
            bodyLimit = bodyLimit(call, hitsWanted);
            unread.addAll(inspector.messages(path, state, call.number("from", 0), PAGE));
        }

        @Override
        public JsonNode next() {
            ObjectNode line = Json.object();
            ArrayNode hits = line.putArray("hits");
            long start = System.nanoTime();
            long bytes = 0;
            while (!isDone() && bytes < MOST_BYTES_SHOWN && System.nanoTime() - start < NANOS_A_LINE) {
                HeldMessage held = unread.remove();
                searched++;
                if (search.test(held.message())) {
                    hits.add(MessageJson.write(held, bodyLimit));
                    bytes += sizeOfProperties(held);
                    hitsWanted--;
                }
                if (unread.isEmpty()) {
                    unread.addAll(inspector.messages(path, state, held.sequenceNumber() + 1, PAGE));
                }
            }
            Json.putIfPresent(
                    line, "next", unread.isEmpty() ? null : unread.element().sequenceNumber());
            return line.put("searched", searched).put("done", isDone());
        }

        @Override
        public boolean isDone() {
            return unread.isEmpty() || hitsWanted == 0;
        }
    }
}
