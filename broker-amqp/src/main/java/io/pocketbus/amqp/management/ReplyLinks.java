package io.pocketbus.amqp.management;

import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.links.Address;
import io.pocketbus.amqp.protocol.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection's reply links. */
public final class ReplyLinks {
    private final Map<String, List<ReplyLink>> byNode = new HashMap<>();

    /** Starts with none. */
    public ReplyLinks() {}

    void add(ReplyLink link) {
        byNode.computeIfAbsent(key(link.node), unused -> new ArrayList<>()).add(link);
    }

    void remove(ReplyLink link) {
        byNode.computeIfPresent(
                key(link.node), (unused, links) -> links.remove(link) && links.isEmpty() ? null : links);
    }

    /**
     * {@code reply-to} is the link's target or its name, or absent (WIRE-5). Java gives several links the same target,
     * so one on the request's own AMQP session comes first.
     */
    ReplyLink find(Session session, Address node, @Nullable String replyTo) {
        ReplyLink best = null;
        int bestScore = 0;
        for (ReplyLink link : byNode.getOrDefault(key(node), List.of())) {
            boolean named = replyTo != null && (replyTo.equals(link.target) || replyTo.equals(link.name));
            int score = (named ? 2 : 0) + (link.session().equals(session) ? 1 : 0);
            if (score > 0 && score >= bestScore) {
                best = link;
                bestScore = score;
            }
        }
        if (best == null) {
            throw ServiceBusException.notAllowed(
                    "There is no link for the reply. Attach one from '" + node.path() + "', and name it in reply-to.");
        }
        return best;
    }

    private static String key(Address node) {
        return node.path().toLowerCase(Locale.ROOT);
    }
}
