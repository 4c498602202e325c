package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.core.collect.MessageSet;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.policy.Statuses;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The messages at one path: a queue, a subscription or a dead-letter queue. It keeps its indexes in step, and leaves
 * the rules of when a message moves to {@link Lifecycle}.
 */
public final class MessageStore implements MessageHolder, WaitingLine.Site {
    private final Context context;
    private final SubQueues subQueues;
    private final @Nullable ServiceBusSubQueue subQueue;
    private final MessageSet<StoredMessage> messages = new MessageSet<>();

    // With sessions, these two stay empty: each session has its own.
    private final AvailableMessages available;
    private final Locks<MessageLock> locks;

    private final @Nullable Sessions sessions;

    /** Null in a dead-letter queue, which ignores time to live (DLQ-4). */
    private final @Nullable Expiry expiry;

    private int lockedCount;
    private int deferredCount;
    private int waitingCalls;
    private int plainConsumers;

    /** How often it has been emptied. A message deleted on receipt may be handed back only if that has not changed. */
    private int purges;

    private @Nullable String path;

    /** Made when it is first needed, which is only with storage. */
    private @Nullable UnsyncedMessages unsynced;

    MessageStore(Context context, SubQueues subQueues, @Nullable ServiceBusSubQueue subQueue) {
        this.context = context;
        this.subQueues = subQueues;
        this.subQueue = subQueue;
        available = new AvailableMessages(this, subQueues.partitions().count() > 1);
        locks = new Locks<>(context) {
            @Override
            void expire(MessageLock lock) {
                Lifecycle.lockExpired(MessageStore.this, lock);
            }
        };
        sessions = subQueue == null && subQueues.options().requiresSession() ? new Sessions(this) : null;
        expiry = subQueue == null ? new Expiry(this) : null;
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public String path() {
        if (path == null) {
            path = EntityPath.parse(subQueues.owner().path())
                    .withSubQueue(subQueue)
                    .toString();
        }
        return path;
    }

    @Override
    public String entityPath() {
        return subQueues.owner().path();
    }

    @Override
    public Effect.Place place() {
        if (subQueue == null) {
            return Effect.Place.MAIN;
        }
        return subQueue == ServiceBusSubQueue.DEAD_LETTER
                ? Effect.Place.DEAD_LETTERS
                : Effect.Place.TRANSFER_DEAD_LETTERS;
    }

    /** Returns the queue's or subscription's three sub-queues, of which this is one. */
    public SubQueues subQueues() {
        return subQueues;
    }

    public boolean isDeadLetterQueue() {
        return subQueue != null;
    }

    @Override
    public MessageSet<StoredMessage> messages() {
        return messages;
    }

    public int size() {
        return messages.size();
    }

    public int availableCount() {
        return size() - lockedCount - deferredCount;
    }

    public int lockedCount() {
        return lockedCount;
    }

    /** Returns how many messages are deferred and not locked. */
    public int deferredCount() {
        return deferredCount;
    }

    /** Returns the sessions, if the entity requires them. Its dead-letter queues never do (DLQ-13). */
    public @Nullable Sessions sessions() {
        return sessions;
    }

    /** Tells whether a message here has outlived its time to live, which a dead letter never does (DLQ-4). */
    @Override
    public boolean hasExpired(StoredMessage stored) {
        return expiry != null && stored.hasExpired(context.now());
    }

    /** Returns the available messages whose time to live will end soonest. */
    public List<StoredMessage> nextToExpire(int maxCount) {
        return expiry == null ? List.of() : expiry.next(maxCount);
    }

    /** Expires the available messages that are due, and tells whether there were any. */
    public boolean applyExpiry() {
        return expiry != null && expiry.apply();
    }

    /** Returns the available message that goes next, whichever its session, or null if there is none. */
    public @Nullable StoredMessage nextAvailable() {
        if (availableCount() == 0) {
            return null;
        }
        if (sessions == null) {
            return available.next();
        }
        StoredMessage next = messages.first();
        while (next != null && next.state() != MessageState.AVAILABLE) {
            next = messages.ceiling(next.sequenceNumber() + 1);
        }
        return next;
    }

    /** Returns where this sub-queue's messages move on to, if they do (FWD-1, FWD-10). */
    public @Nullable String forwardsTo() {
        if (subQueue == null) {
            return subQueues.forwardTo();
        }
        return subQueue == ServiceBusSubQueue.DEAD_LETTER ? options().forwardDeadLetteredMessagesTo() : null;
    }

    /** Nothing can be received from a disabled entity (ENT-13, ENT-15), or from one that forwards (FWD-5, FWD-10). */
    public void requireReadable() {
        Statuses.requireNot(
                EntityStatus.RECEIVE_DISABLED,
                subQueues.status(),
                subQueues.owner().path());
        String target = forwardsTo();
        if (target != null) {
            throw ServiceBusException.notAllowed("Cannot create a message receiver on an entity with auto-forwarding"
                    + " enabled. '" + path() + "' forwards its messages. Receive from '" + target + "' instead.");
        }
    }

    /** Counts a receiver without a session in (+1) when it first asks for messages, and out (-1) when it is closed. */
    public void addConsumers(int change) {
        plainConsumers += change;
    }

    public int consumerCount() {
        return sessions == null ? plainConsumers : sessions.consumerCount();
    }

    public boolean hasWaitingCalls() {
        return waitingCalls > 0;
    }

    /** Fails one connection's waiting calls, or with null everybody's. */
    public void failWaiting(Receiver.@Nullable Owner connection, RuntimeException failure) {
        if (hasWaitingCalls()) {
            available.waiting().fail(connection, failure);
            if (sessions != null) {
                sessions.failWaiting(connection, failure);
            }
        }
    }

    /** Takes away one connection's locks and sessions, or with null everybody's, without counting a delivery (LCK-8). */
    public void loseLocks(Receiver.@Nullable Owner connection, String why) {
        for (MessageLock lock : locks.heldBy(connection)) {
            Lifecycle.lockLost(this, lock, why);
        }
        if (sessions != null) {
            sessions.releaseAll(connection, why);
        }
    }

    /** Removes every message, the locked ones too, and returns how many there were. */
    public int purge(String why) {
        int count = size();
        purges++;
        for (StoredMessage stored = messages.first(); stored != null; stored = messages.first()) {
            Lifecycle.purge(this, stored, why);
        }
        locks.stopTimer();
        if (expiry != null) {
            expiry.stopTimers();
        }
        return count;
    }

    @Override
    public void moved(StoredMessage stored, MessageState from) {
        if (from == MessageState.NOT_STORED) {
            add(stored);
        } else if (from == MessageState.AVAILABLE) {
            withdraw(stored);
        } else {
            count(from, -1);
        }
        Session session = stored.session();
        if (stored.state() == MessageState.NOT_STORED) {
            remove(stored);
        } else if (stored.state() == MessageState.AVAILABLE) {
            offer(stored);
        } else {
            count(stored.state(), 1);
        }
        if (sessions != null && session != null) {
            sessions.review(session);
        }
    }

    @Override
    public void waitingChanged(int change) {
        waitingCalls += change;
        context.addWatchers(change);
        subQueues.owner().accessed();
        if (change > 0 && expiry != null) {
            expiry.armIfSomebodyWaits();
        }
    }

    /** Returns the available messages of a session, or with null, of this sub-queue. */
    AvailableMessages availableIn(@Nullable Session session) {
        return session == null ? available : session.available();
    }

    UnsyncedMessages unsynced() {
        if (unsynced == null) {
            unsynced = new UnsyncedMessages();
        }
        return unsynced;
    }

    Locks<MessageLock> locks() {
        return locks;
    }

    ReceivableOptions options() {
        return subQueues.options();
    }

    long lockNanos() {
        return subQueues.lockNanos();
    }

    Usage usage() {
        return subQueues.usage();
    }

    int purges() {
        return purges;
    }

    private void add(StoredMessage stored) {
        messages.add(stored);
        usage().count(stored.message(), stored.shared(), 1);
        if (sessions != null) {
            Session session =
                    sessions.named(Objects.requireNonNull(stored.message().sessionId()));
            stored.setSession(session);
            session.messages().add(stored);
        }
    }

    private void remove(StoredMessage stored) {
        messages.remove(stored);
        usage().count(stored.message(), stored.shared(), -1);
        Session session = stored.session();
        if (session != null) {
            session.messages().remove(stored);
            stored.setSession(null);
        }
    }

    /** Counts a locked or deferred message in (+1) or out (-1). */
    private void count(MessageState state, int change) {
        if (state.isLocked()) {
            lockedCount += change;
        } else {
            deferredCount += change;
        }
    }

    /** A message has become available: it can be received, it can expire, and if the sub-queue forwards, it moves on. */
    private void offer(StoredMessage stored) {
        availableIn(stored.session()).add(stored);
        if (expiry != null) {
            expiry.watch(stored);
        }
        if (forwardsTo() != null) {
            subQueues.forwarder().forwardFrom(this);
        }
    }

    private void withdraw(StoredMessage stored) {
        availableIn(stored.session()).remove(stored);
        if (expiry != null) {
            expiry.forget(stored);
        }
    }
}
