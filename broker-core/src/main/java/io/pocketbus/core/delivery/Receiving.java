package io.pocketbus.core.delivery;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.spi.Delivery;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The ways to choose the messages that a receiver gets. A session, where one is given, is held by that receiver. */
public final class Receiving {
    private Receiving() {}

    /**
     * Delivers what is available, or else waits for it if asked to. Nobody is overtaken, since whoever was waiting was
     * served when the last operation ended.
     */
    public static CompletableFuture<List<Delivery>> receive(
            MessageStore store, @Nullable Session session, Receiver receiver, int maxCount, boolean waits) {
        AvailableMessages available = store.availableIn(session);
        if (!available.isEmpty() || !waits) {
            return CompletableFuture.completedFuture(deliverNext(store, available, receiver, maxCount));
        }
        return new WaitingCall<List<Delivery>>(available.waiting(), receiver) {
            @Override
            boolean canBeServed() {
                return !available.isEmpty();
            }

            @Override
            List<Delivery> take() {
                return deliverNext(store, available, receiver, maxCount);
            }

            @Override
            void takeBack(List<Delivery> taken) {
                release(taken);
            }
        }.await();
    }

    /** Takes back deliveries that never reached the application. */
    public static void release(List<Delivery> deliveries) {
        for (Delivery delivery : deliveries) {
            Lifecycle.release((Snapshot) delivery);
        }
    }

    /** Delivers all of the deferred messages or none (DEF-6). */
    public static List<Delivery> receiveDeferred(
            MessageStore store, @Nullable Session session, Receiver receiver, List<Long> numbers) {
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

    /** Deletes the oldest available messages that were enqueued no later than a time (RCV-8), and returns how many. */
    public static int delete(MessageStore store, @Nullable Session session, int maxCount, long latest) {
        AvailableMessages available = store.availableIn(session);
        int deleted = 0;
        while (deleted < maxCount && !available.isEmpty() && available.next().enqueuedAt() <= latest) {
            Lifecycle.purge(store, available.next(), "it was deleted in a batch");
            deleted++;
        }
        return deleted;
    }

    /** Finds a locked message by its token. */
    public static Delivery findLocked(MessageStore store, UUID token) {
        StoredMessage stored = store.messages().get(MessageLock.sequenceNumberIn(token));
        MessageLock lock = stored == null ? null : stored.lock();
        if (lock == null || !lock.token().equals(token)) {
            throw new MessageLockLostException(Snapshot.INVALID_LOCK + "No message in '" + store.path()
                    + "' is locked with the token " + token + ", and its locks last "
                    + store.options().lockDuration() + ". If the message is still there, receive it again.");
        }
        return Snapshot.ofLocked(store, lock);
    }

    private static List<Delivery> deliverNext(
            MessageStore store, AvailableMessages available, Receiver receiver, int maxCount) {
        int count = Math.min(maxCount, available.size());
        if (count <= 1) {
            return count <= 0 ? List.of() : List.of(Lifecycle.deliver(store, available.next(), receiver));
        }
        List<Delivery> deliveries = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            deliveries.add(Lifecycle.deliver(store, available.next(), receiver));
        }
        return deliveries;
    }

    /** Only its holder can fetch a session's deferred message (SES-19), which expires only when it is asked for (DEF-8). */
    private static StoredMessage deferred(MessageStore store, @Nullable Session session, long number) {
        StoredMessage stored = store.messages().get(number);
        if (stored == null || !Objects.equals(stored.session(), session)) {
            throw notFound(store, number, "there is no such message" + (session == null ? "" : " in this session"));
        }
        if (stored.state() == MessageState.LOCKED_DEFERRED) {
            throw notFound(store, number, "it is locked; settle it, or wait for the lock to end");
        }
        if (stored.state() != MessageState.DEFERRED) {
            throw notFound(store, number, "it is not deferred, so an ordinary receive gets it");
        }
        if (store.hasExpired(stored)) {
            Lifecycle.expire(store, stored);
            throw notFound(store, number, "its time to live has run out");
        }
        return stored;
    }

    private static MessageNotFoundException notFound(MessageStore store, long number, String why) {
        return new MessageNotFoundException(
                "Failed to lock one or more specified messages. The deferred message " + number + " of '" + store.path()
                        + "' cannot be received: " + why + ". No message of this call was received.");
    }
}
