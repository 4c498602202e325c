package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.live.Activity;
import io.pocketbus.explorer.live.Feed;
import io.pocketbus.explorer.live.SentMessage;
import io.pocketbus.explorer.web.Call;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One reader's window on the feed. It counts what went by unseen between two readings. */
final class LiveList {
    private final Feed feed;
    private final Feed.@Nullable Only only;
    private final String text;
    private final int limit;
    private Feed.@Nullable View last;
    private long skipped;
    private long droppedEvents;

    LiveList(Feed feed, Call call) {
        this.feed = feed;
        only = call.choice("only", Feed.Only.class);
        text = Objects.requireNonNullElse(call.optional("text"), "");
        limit = call.limit("limit", 50, 1000);
    }

    ObjectNode read() {
        Feed.View view = feed.view(only, text, limit);
        if (last != null) {
            droppedEvents += view.droppedEvents() - last.droppedEvents();
            skipped += only == null && text.isEmpty() ? Math.max(0, view.sent() - last.sent() - limit) : 0;
        }
        last = view;
        ObjectNode json = Json.object()
                .put("matching", view.matching())
                .put("skipped", skipped)
                .put("droppedEvents", droppedEvents);
        json.set("activity", write(view.activity()));
        return json.set("messages", Json.array(view.messages(), LiveList::write));
    }

    static ObjectNode write(Activity.Minute minute) {
        ObjectNode json = Json.object();
        json.set("arrived", Json.array(minute.arrived(), IntNode::valueOf));
        return json.set("left", Json.array(minute.left(), IntNode::valueOf));
    }

    private static ObjectNode write(SentMessage sent) {
        ObjectNode json = Json.object()
                .put("number", sent.number())
                .put("time", sent.time().toString())
                .put("entityPath", sent.entityPath())
                .put("messageId", sent.messageId())
                .put("preview", sent.preview())
                .put("lost", sent.isLost());
        Json.putIfPresent(json, "subject", sent.subject());
        return json.set("fates", Json.array(sent.fates(), copies -> {
            ObjectNode fate = Json.object()
                    .put("state", Json.name(copies.fate()))
                    .put("entityPath", copies.entityPath())
                    .put("copies", copies.count());
            Json.putIfPresent(fate, "reason", copies.reason());
            return fate;
        }));
    }
}
