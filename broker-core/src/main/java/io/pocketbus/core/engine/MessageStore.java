package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages at one path: a queue, a subscription or a dead-letter queue. It keeps its indexes in step, and leaves
 * the rules of when a message moves to {@link Lifecycle}.
 */
final class MessageStore implements Events.Place {
    final Broker broker;
    final Mailbox mailbox;
    final @Nullable ServiceBusSubQueue subQueue;
    /** Every message, whether available, locked or deferred. */
    final MessageSet messages = new MessageSet();
    /** The available messages and the locks, unless they are kept by session. */
    final Lane lane;

    final Locks<MessageLock> locks;
    final @Nullable Sessions sessions;
    /** Null in a dead-letter queue, which ignores time to live (DLQ-4). */
    final @Nullable Expiry expiry;

    /** The receives and session accepts that wait here. */
    int waiting;
    /** Lets a message that is being handed back know that it was purged meanwhile. */
    int purges;

    private @Nullable String path;

    MessageStore(Mailbox mailbox, @Nullable ServiceBusSubQueue subQueue, boolean requiresSession) {
        this.broker = mailbox.broker;
        this.mailbox = mailbox;
        this.subQueue = subQueue;
        lane = new Lane(this);
        locks = new Locks<>(this);
        sessions = requiresSession ? new Sessions(this) : null;
        expiry = subQueue == null ? new Expiry(this) : null;
    }

    @Override
    public String path() {
        if (path == null) {
            path = EntityPath.parse(mailbox.entity.path())
                    .withSubQueue(subQueue)
                    .toString();
        }
        return path;
    }

    Destination root() {
        return mailbox.entity.root();
    }

    int size() {
        return messages.size();
    }

    boolean isDeadLetterQueue() {
        return subQueue != null;
    }

    /** Returns where this store's messages move on to, if they do (FWD-1, FWD-10). */
    @Nullable
    String forwardsTo() {
        if (subQueue == null) {
            return mailbox.options.forwardTo();
        }
        return subQueue == ServiceBusSubQueue.DEAD_LETTER ? mailbox.options.forwardDeadLetteredMessagesTo() : null;
    }

    /** ENT-13, ENT-15, FWD-5, FWD-10 */
    void requireReadable() {
        mailbox.entity.requireNot(EntityStatus.RECEIVE_DISABLED);
        String target = forwardsTo();
        if (target != null) {
            throw ServiceBusException.notAllowed("'" + path() + "' forwards its messages, so it cannot be read."
                    + " Receive from '" + target + "' instead.");
        }
    }

    void add(StoredMessage stored) {
        messages.add(stored);
        mailbox.storage.add(stored);
        if (sessions != null) {
            sessions.add(stored);
        }
        if (stored.isAvailable()) {
            offer(stored);
        }
    }

    /** Adds a message that no store holds. It keeps its number, time and count (DLQ-5, DLQ-6). */
    void addDeadLetter(StoredMessage stored, DeadLetterReason reason) {
        stored.message = reason.writeOn(stored.message);
        stored.state = ServiceBusMessageState.ACTIVE;
        broker.events.emit(Kind.DEAD_LETTERED, this, stored, reason);
        broker.dialect.noteWording(this, stored.message, reason);
        add(stored);
    }

    /** Lets receivers have a message, in the place that its number gives it (LCK-4). */
    void offer(StoredMessage stored) {
        Session session = stored.session;
        (session == null ? lane : session.lane).add(stored);
        if (session != null) {
            session.review();
        }
        if (expiry != null) {
            expiry.watch(stored);
        }
        broker.forwarder.review(this);
    }

    /** Undoes {@link #offer}. */
    void withdraw(StoredMessage stored) {
        Session session = stored.session;
        (session == null ? lane : session.lane).available.remove(stored);
        if (expiry != null) {
            expiry.forget(stored);
        }
    }

    /** Locks a message outside a session. */
    MessageLock lock(StoredMessage stored, EngineReceiver receiver) {
        MessageLock lock = new MessageLock(this, stored, receiver, locks.held);
        locks.start(lock);
        return lock;
    }

    /** Removes a message that is not on offer. */
    void remove(StoredMessage stored) {
        messages.remove(stored);
        mailbox.storage.remove(stored);
        if (stored.session != null) {
            stored.session.remove(stored);
        }
    }

    /** Removes a message that is available or deferred. */
    void removeUnlocked(StoredMessage stored) {
        if (stored.isAvailable()) {
            withdraw(stored);
        }
        remove(stored);
    }

    void replaceContent(StoredMessage stored, ServiceBusMessage changed) {
        mailbox.storage.remove(stored);
        stored.message = changed;
        mailbox.storage.add(stored);
    }

    /** Hands every message to the action, in sequence order, as a {@link Chore}. */
    void visit(Consumer<StoredMessage> action) {
        if (size() > 0) {
            Chore.start(root(), messages.cursor(), action);
        }
    }

    /** Removes every message, the locked ones too, and returns how many there were. */
    int purge(String why) {
        int count = size();
        purges++;
        if (count > 0) {
            Chore.start(root(), messages::first, stored -> {
                if (stored.lock == null) {
                    removeUnlocked(stored);
                } else {
                    stored.lock.end(why);
                    remove(stored);
                }
                broker.events.emit(Kind.PURGED, this, stored, why);
            });
        }
        locks.silence();
        if (expiry != null) {
            expiry.silence();
        }
        return count;
    }

    /** Takes away one connection's locks, or with null everybody's, without counting a delivery (LCK-8). */
    void loseLocks(@Nullable EngineConnection holder, String why) {
        locks.lose(holder, why);
        if (sessions != null) {
            sessions.locks.lose(holder, why);
        }
    }

    /** Fails one connection's waiting calls, or with null everybody's. */
    void failWaiters(@Nullable EngineConnection caller, RuntimeException failure) {
        if (waiting == 0) {
            return;
        }
        List<WaitingLine<?>> lines = new ArrayList<>(List.of(lane));
        if (sessions != null) {
            lines.addAll(sessions.lines());
        }
        for (WaitingLine<?> line : lines) {
            line.fail(receiver -> receiver.belongsTo(caller), failure);
        }
    }
}
