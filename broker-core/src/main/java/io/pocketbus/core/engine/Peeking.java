package io.pocketbus.core.engine;

import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.Snapshot;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.entity.Queue;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows messages in sequence order without locking, removing or counting anything (PEEK-1, PEEK-2). */
final class Peeking {
    private Peeking() {}

    /** Shows a sub-queue, or one session of it (PEEK-6). A queue's scheduled messages are among them (PEEK-3). */
    static List<Delivery> store(MessageStore store, @Nullable Session session, long from, int maxCount) {
        int count = limit(maxCount);
        List<StoredMessage> found = (session == null ? store.messages() : session.messages()).from(from, count);
        if (!store.isDeadLetterQueue() && store.subQueues().owner() instanceof Queue queue) {
            found.addAll(queue.scheduled().from(from, count, session));
            found.sort(Comparator.comparingLong(StoredMessage::sequenceNumber));
        }
        return show(store, found.subList(0, Math.min(count, found.size())));
    }

    /** In the observed dialect, a receiver on a topic's name can peek at its scheduled messages (PEEK-7). */
    static boolean canPeekTopic(Namespace namespace, EntityPath path) {
        return namespace.context().dialect().topicsCanBePeeked()
                && path.subQueue() == null
                && namespace.entities().entity(path) instanceof Topic;
    }

    static List<Delivery> topic(Topic topic, long from, int maxCount) {
        topic.requireNot(EntityStatus.RECEIVE_DISABLED);
        topic.accessed();
        return show(topic.scheduled(), topic.scheduled().from(from, limit(maxCount), null));
    }

    /** One peek shows at most 250 messages (PEEK-5). */
    private static int limit(int maxCount) {
        return Math.min(maxCount, TierLimits.MAX_PEEK_COUNT);
    }

    private static List<Delivery> show(MessageHolder holder, List<StoredMessage> found) {
        List<Delivery> shown = new ArrayList<>(found.size());
        for (StoredMessage stored : found) {
            shown.add(Snapshot.ofPeeked(holder, stored));
        }
        return shown;
    }
}
