package io.pocketbus.core.entity;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.collect.DeadlineHeap;
import io.pocketbus.core.collect.MessageSet;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.delivery.MessageState;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.core.runtime.RoomWaits;
import io.pocketbus.core.runtime.Timer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a queue or topic holds back until their time (SCH-1). A topic also keeps here, as due at once, the
 * messages whose copies have to wait for memory.
 */
public final class ScheduledMessages implements MessageHolder, Timer.Task, RoomWaits.Waiter {
    private final Destination owner;
    private final Context context;
    private final Timer timer;
    private final DeadlineHeap<StoredMessage> byTime = new DeadlineHeap<>();
    private final MessageSet<StoredMessage> byNumber = new MessageSet<>();

    /** Only on a session queue, whose receivers peek at their own session. */
    private final Map<String, MessageSet<StoredMessage>> bySession = new HashMap<>();

    private boolean waitsForMemory;

    ScheduledMessages(Destination owner) {
        this.owner = owner;
        context = owner.context();
        timer = new Timer(context.timers(), this);
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public String path() {
        return owner.path();
    }

    @Override
    public String entityPath() {
        return owner.path();
    }

    @Override
    public Effect.Place place() {
        return Effect.Place.SCHEDULED;
    }

    public int size() {
        return byNumber.size();
    }

    @Override
    public MessageSet<StoredMessage> messages() {
        return byNumber;
    }

    /** Returns up to {@code maxCount} messages from the number on: all, or those of one session. */
    public List<StoredMessage> from(long number, int maxCount, @Nullable Session session) {
        MessageSet<StoredMessage> messages = session == null ? byNumber : bySession.get(session.key());
        return messages == null ? List.of() : messages.from(number, maxCount);
    }

    /** Returns the messages whose time will come soonest. */
    public List<StoredMessage> nextDue(int maxCount) {
        return byTime.earliestAfter(context.now(), maxCount);
    }

    /** Tells whether the message asks for a time that has yet to come. */
    public boolean isForLater(ServiceBusMessage message) {
        Instant wanted = message.scheduledEnqueueTime();
        return wanted != null && context.nanosAt(wanted) > context.now();
    }

    /** Tells whether a message that has just been accepted must be held back: for its time, or in a topic for memory. */
    public boolean holdsBack(StoredMessage stored) {
        if (!hasRoom()) {
            waitsForMemory = true;
            timer.fireBy(context.now());
        }
        return waitsForMemory || dueAt(stored) > context.now();
    }

    /** Throws unless every number is that of a message that still waits (SCH-5). */
    public void requireAll(List<Long> numbers) {
        for (long number : numbers) {
            if (byNumber.get(number) == null) {
                throw new MessageNotFoundException("'" + path() + "' has no scheduled message with the number " + number
                        + ". It has been cancelled, or its time has come and it has a new number.");
            }
        }
    }

    /** Deletes those of the messages that still wait (SCH-4). */
    public void cancel(List<Long> numbers) {
        for (long number : numbers) {
            StoredMessage stored = byNumber.get(number);
            if (stored != null) {
                Lifecycle.remove(this, stored, Kind.SCHEDULE_CANCELLED, EventDetails.NONE);
            }
        }
        owner.accessed();
    }

    /** Removes every message, and returns how many there were. */
    public int clear(String why) {
        int count = size();
        for (StoredMessage stored = byNumber.first(); stored != null; stored = byNumber.first()) {
            Lifecycle.purge(this, stored, why);
        }
        timer.cancel();
        context.roomWaits().remove(this);
        waitsForMemory = false;
        return count;
    }

    @Override
    public void moved(StoredMessage stored, MessageState from) {
        boolean added = stored.state() == MessageState.SCHEDULED;
        if (added) {
            long dueAt = dueAt(stored);
            byTime.add(stored, dueAt);
            byNumber.add(stored);
            timer.fireBy(dueAt);
        } else {
            byTime.remove(stored);
            byNumber.remove(stored);
            // An entity with scheduled messages is not idle (ENT-17), so its idle time starts when the last has gone.
            owner.keepAlive();
        }
        String sessionId = stored.message().sessionId();
        if (sessionId != null && owner.requiresSession()) {
            indexBySession(Session.keyOf(sessionId), stored, added);
        }
        owner.usage().count(stored.message(), stored.shared(), added ? 1 : -1);
    }

    /** Activates what is due, in order of time and then of sending (SCH-6). A disabled topic activates nothing (SCH-8). */
    @Override
    public void onTimer() {
        waitsForMemory = false;
        if (owner instanceof Topic && owner.options().status() == EntityStatus.DISABLED) {
            return;
        }
        for (StoredMessage due = byTime.firstDueBy(context.now());
                due != null;
                due = byTime.firstDueBy(context.now())) {
            if (!hasRoom()) {
                waitsForMemory = true;
                context.roomWaits().add(this);
                return;
            }
            Lifecycle.takeOut(this, due);
            // Its life counts from its time (TTL-8), however long memory, a disabled topic or a restart held it up.
            owner.entities().routes().activate(owner, due, dueAt(due));
        }
        timer.fireBy(deadline());
    }

    @Override
    public long deadline() {
        return byTime.firstDeadline();
    }

    @Override
    public boolean hasRoom() {
        return !(owner instanceof Topic topic) || topic.mayFanOut();
    }

    /** Activates what fell due while a topic was disabled, or memory was short. */
    @Override
    public void resume() {
        timer.fireNext();
    }

    private long dueAt(StoredMessage stored) {
        Instant wanted = stored.message().scheduledEnqueueTime();
        return wanted == null ? stored.enqueuedAt() : Math.max(stored.enqueuedAt(), context.nanosAt(wanted));
    }

    private void indexBySession(String key, StoredMessage stored, boolean added) {
        MessageSet<StoredMessage> ofSession = bySession.computeIfAbsent(key, unused -> new MessageSet<>());
        if (added) {
            ofSession.add(stored);
        } else {
            ofSession.remove(stored);
        }
        if (ofSession.isEmpty()) {
            bySession.remove(key);
        }
        context.memory().add(added ? Weights.SESSION : -Weights.SESSION);
    }
}
