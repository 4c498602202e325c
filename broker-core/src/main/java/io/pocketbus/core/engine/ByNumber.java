package io.pocketbus.core.engine;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.spi.Delivery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The ways to reach messages by sequence number instead of in turn: peeking, deferral and lock tokens. */
final class ByNumber {
    private ByNumber() {}

    /** Shows the store, or one session of it, with a queue's scheduled messages (PEEK-1 to PEEK-6). */
    static List<Delivery> peek(MessageStore store, @Nullable Session session, long from, int maxCount) {
        int count = Math.min(maxCount, TierLimits.MAX_PEEK_COUNT);
        List<StoredMessage> found = (session == null ? store.messages : session.messages).from(from, count);
        if (!store.isDeadLetterQueue() && store.mailbox.entity instanceof Queue queue) {
            found.addAll(queue.scheduled.from(from, count, session == null ? null : session.id));
            found.sort(Comparator.comparingLong(stored -> stored.sequenceNumber));
        }
        List<Delivery> shown = new ArrayList<>();
        for (StoredMessage stored : found.subList(0, Math.min(count, found.size()))) {
            shown.add(Snapshot.ofPeeked(store, stored));
        }
        return shown;
    }

    /** Delivers all of the deferred messages or none (DEF-3, DEF-5, DEF-6). */
    static List<Delivery> receiveDeferred(MessageStore store, EngineReceiver receiver, List<Long> numbers) {
        Session session = receiver.hold == null ? null : receiver.hold.session;
        List<StoredMessage> found = new ArrayList<>();
        for (long number : new LinkedHashSet<>(numbers)) {
            found.add(deferred(store, session, number));
        }
        List<Delivery> deliveries = new ArrayList<>();
        for (StoredMessage stored : found) {
            deliveries.add(Lifecycle.deliver(store, stored, receiver));
        }
        return deliveries;
    }

    static Delivery findLocked(MessageStore store, UUID token) {
        StoredMessage stored = store.messages.get(MessageLock.sequenceNumberIn(token));
        if (stored == null || stored.lock == null || !stored.lock.token().equals(token)) {
            throw new MessageLockLostException("No message in '" + store.path() + "' is locked with the token " + token
                    + ". The lock, which lasts " + store.mailbox.options.lockDuration() + ", has expired or the message"
                    + " has been settled. If it is still there, receive it again.");
        }
        return Snapshot.ofLocked(stored.lock);
    }

    /** DEF-8, SES-19 */
    private static StoredMessage deferred(MessageStore store, @Nullable Session session, long number) {
        StoredMessage stored = store.messages.get(number);
        if (stored == null || !Objects.equals(stored.session, session)) {
            throw notFound(store, number, "there is no such message" + (session == null ? "" : " in this session"));
        }
        if (stored.state != ServiceBusMessageState.DEFERRED) {
            throw notFound(store, number, "it is not deferred, so an ordinary receive gets it");
        }
        if (stored.lock != null) {
            throw notFound(store, number, "it is locked; settle it, or wait for the lock to end");
        }
        if (store.expiry != null && stored.hasExpired(store.broker.now)) {
            Lifecycle.expire(store, stored);
            throw notFound(store, number, "its time to live has run out");
        }
        return stored;
    }

    private static MessageNotFoundException notFound(MessageStore store, long number, String why) {
        return new MessageNotFoundException("The deferred message " + number + " of '" + store.path()
                + "' cannot be received: " + why + ". No message of this call was received.");
    }
}
