package io.pocketbus.core.engine;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.time.DeadlineHeap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The messages that a queue or topic holds back until their time (SCH-1). */
final class ScheduledMessages extends Alarm implements MemoryWaits.Waiter {
    /** Activation may overdraw the budget by one part in this many, or a budget full of scheduled messages would jam. */
    private static final int OVERDRAFT_DIVISOR = 8;

    private final Destination owner;
    private final DeadlineHeap<StoredMessage> byTime = new DeadlineHeap<>();
    private final MessageSet byNumber = new MessageSet();
    /** Only on a session queue, whose receivers peek at their own session. */
    private final Map<String, MessageSet> bySession = new HashMap<>();

    /** Only on a topic: the memory set aside for the copies that the rules would have made at the send. */
    private final Map<StoredMessage, Long> reservedForCopies = new HashMap<>();

    ScheduledMessages(Destination owner) {
        super(owner.broker);
        this.owner = owner;
    }

    int size() {
        return byNumber.size();
    }

    /** Returns up to {@code maxCount} messages from the number on: all, or those of one session. */
    List<StoredMessage> from(long number, int maxCount, @Nullable String sessionId) {
        MessageSet messages = sessionId == null ? byNumber : bySession.get(sessionId);
        return messages == null ? List.of() : messages.from(number, maxCount);
    }

    /** Hands every message to the action, in sequence order, as a {@link Chore}. */
    void visit(Consumer<StoredMessage> action) {
        if (size() > 0) {
            Chore.start(owner, byNumber.cursor(), action);
        }
    }

    void add(StoredMessage stored, long dueAt) {
        stored.state = ServiceBusMessageState.SCHEDULED;
        byTime.add(stored, dueAt);
        byNumber.add(stored);
        String sessionId = stored.message.sessionId();
        if (sessionId != null && owner.requiresSession()) {
            bySession.computeIfAbsent(sessionId, id -> new MessageSet()).add(stored);
            broker.memory.add(Storage.SESSION_WEIGHT);
        }
        if (owner instanceof Topic topic) {
            long weight = FanOut.weighCopies(topic, stored.message);
            reservedForCopies.put(stored, weight);
            broker.memory.add(weight);
        }
        owner.storage.add(stored);
        ringBy(dueAt);
        broker.events.emit(Kind.SCHEDULED, owner, stored, stored.message.scheduledEnqueueTime());
    }

    /** Throws unless every number is that of a message that still waits (SCH-5). */
    void requireAll(List<Long> numbers) {
        for (long number : numbers) {
            if (byNumber.get(number) == null) {
                throw new MessageNotFoundException("'" + owner.name + "' has no scheduled message with the number "
                        + number + ". It has been cancelled, or its time has come and it has a new number.");
            }
        }
    }

    /** Deletes those of the messages that still wait (SCH-4). */
    void cancel(List<Long> numbers) {
        for (long number : numbers) {
            StoredMessage stored = byNumber.get(number);
            if (stored != null) {
                remove(stored);
                broker.events.emit(Kind.SCHEDULE_CANCELLED, owner, stored);
            }
        }
        owner.accessed();
        broker.memoryWaits.reconsider();
    }

    /** Activates what fell due while a topic was disabled, or memory was short. */
    @Override
    public void resume() {
        if (deadline > broker.now) {
            broker.agenda.set(this, broker.now, Agenda.Turn.UNFINISHED);
        }
    }

    @Override
    Destination root() {
        return owner;
    }

    @Override
    void ring() {
        if (owner instanceof Topic && owner.options().status() == EntityStatus.DISABLED) {
            return; // SCH-8
        }
        for (StoredMessage due = byTime.firstDueBy(broker.now);
                due != null && !broker.slice.isSpent();
                due = byTime.firstDueBy(broker.now)) {
            if (owner instanceof Topic topic && !hasRoomOrWait(topic, due)) {
                return;
            }
            remove(due);
            owner.activate(due);
        }
        ringBy(byTime.firstDeadline());
    }

    int clear(String why) {
        int count = size();
        silence();
        if (count > 0) {
            Chore.start(owner, byNumber::first, stored -> {
                remove(stored);
                broker.events.emit(Kind.PURGED, owner, stored, why);
            });
            owner.keepAlive();
        }
        return count;
    }

    /** Rules that were added after the send can make more copies than there is memory set aside for. */
    private boolean hasRoomOrWait(Topic topic, StoredMessage due) {
        if (topic.surelyHasMemoryFor(List.of(due.message), Storage.weight(due.message))) {
            return true;
        }
        long extra = FanOut.weighCopies(topic, due.message) - reservedForCopies.getOrDefault(due, 0L);
        return extra <= 0 || broker.memoryWaits.hasRoomOrWait(this, extra - broker.memory.limit() / OVERDRAFT_DIVISOR);
    }

    private void remove(StoredMessage stored) {
        byTime.remove(stored);
        byNumber.remove(stored);
        MessageSet ofSession = bySession.get(stored.message.sessionId());
        if (ofSession != null) {
            ofSession.remove(stored);
            broker.memory.add(-Storage.SESSION_WEIGHT);
            if (ofSession.isEmpty()) {
                bySession.remove(stored.message.sessionId());
            }
        }
        if (owner instanceof Topic) {
            broker.memory.add(-Objects.requireNonNull(reservedForCopies.remove(stored)));
        }
        owner.storage.remove(stored);
    }
}
