package io.pocketbus.core.runtime;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.journal.Journal;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.policy.DialectRules;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.time.NamespaceScheduler;
import io.pocketbus.core.time.Timeline;
import io.pocketbus.spi.Handlers;
import java.time.Instant;
import java.util.ArrayDeque;

/** What every part of one namespace's engine is handed. All but its constants is guarded by the namespace's lock. */
public final class Context {
    private final String name;
    private final TierLimits tier;
    private final DialectRules dialect;
    private final NamespaceScheduler scheduler;
    private final MemoryBudget.Account memory;
    private final NamespaceLock lock = new NamespaceLock();
    private final OperationClock clock;
    private final Timers timers;
    private final Timers memorySavers;
    private final Events events;
    private final Warnings warnings;
    private final RoomWaits roomWaits;
    private final ArrayDeque<Runnable> handOvers = new ArrayDeque<>(4);
    private Instant createdAt;
    private int watchers;

    // Set before the namespace is handed to anybody, so they can be read without the lock.
    private Journal journal = Journal.NONE;
    private long latestRestored = Long.MIN_VALUE;

    public Context(String name, TierLimits tier, Dialect dialect, Timeline timeline, MemoryBudget budget) {
        this.name = name;
        this.tier = tier;
        this.dialect = DialectRules.of(dialect);
        scheduler = new NamespaceScheduler(name, timeline);
        clock = new OperationClock(timeline, lock);
        createdAt = timeline.instantAt(timeline.nanos());
        timers = new Timers(clock);
        memorySavers = new Timers(clock);
        events = new Events(clock);
        warnings = new Warnings(name, clock);
        roomWaits = new RoomWaits(scheduler);
        memory = budget.open(roomWaits);
    }

    /** Returns the namespace's name. */
    public String name() {
        return name;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public TierLimits tier() {
        return tier;
    }

    public DialectRules dialect() {
        return dialect;
    }

    public NamespaceScheduler scheduler() {
        return scheduler;
    }

    public MemoryBudget.Account memory() {
        return memory;
    }

    public NamespaceLock lock() {
        return lock;
    }

    public OperationClock clock() {
        return clock;
    }

    /** Returns the time of the present operation. */
    public long now() {
        return clock.now();
    }

    /** Converts a point of the namespace's timeline. It needs no lock. */
    public Instant instantAt(long nanos) {
        return clock.timeline().instantAt(nanos);
    }

    /** Converts an instant to a point of the namespace's timeline, negative if it is before the start. It needs no lock. */
    public long nanosAt(Instant instant) {
        return clock.timeline().nanosAt(instant);
    }

    /** Returns the timers that fire as their time comes. */
    public Timers timers() {
        return timers;
    }

    /** Returns the timers that fire only when memory is short, to free what has expired and no receive has yet met. */
    public Timers memorySavers() {
        return memorySavers;
    }

    /** Returns where lasting changes are recorded. Ask {@link Journal#isOn} before making an effect for it. */
    public Journal journal() {
        return journal;
    }

    /** Records every change from now on, given when the last of the messages that storage brought back was enqueued. */
    public void startRecording(Journal value, long latestEnqueuedAt) {
        journal = value;
        latestRestored = latestEnqueuedAt;
    }

    /** Tells whether a message that was enqueued at this time can be one that storage brought back. */
    public boolean mayHaveBeenRestored(long enqueuedAt) {
        return enqueuedAt <= latestRestored;
    }

    public void restoreCreatedAt(Instant value) {
        createdAt = value;
    }

    public Events events() {
        return events;
    }

    public Warnings warnings() {
        return warnings;
    }

    public RoomWaits roomWaits() {
        return roomWaits;
    }

    /**
     * Returns the lines of waiting receivers that have something to be given. They are run only as the operation ends,
     * so that a receiver sees a batch or a commit whole.
     */
    public ArrayDeque<Runnable> handOvers() {
        return handOvers;
    }

    /** Counts waiting calls and listeners as they come and go. */
    public void addWatchers(int change) {
        watchers += change;
    }

    /** Tells whether anybody would notice a deadline pass. If not, it can wait for the next operation. */
    public boolean isWatched() {
        return watchers > 0;
    }

    /**
     * Throws unless the memory budget has room for so many more bytes, if need be after expiring what is due. The
     * handlers of our own processors have a headroom beyond the budget.
     */
    public void requireMemory(long bytes) {
        if (bytes <= 0 || memory.hasRoomFor(bytes)) {
            return;
        }
        freeWhatHasExpired();
        if (!hasMemoryFor(bytes, Handlers.isRunningOnThisThread())) {
            throw ServiceBusQuotaExceededException.ofMemoryBudget(
                    "The memory budget of " + memory.limit()
                            + " bytes is spent; the namespace '" + name + "' holds " + memory.used()
                            + ". Receive messages, dead"
                            + " letters included, close unused namespaces, or raise -Xmx or Pocketbus.builder().memoryBudget().");
        }
    }

    public boolean hasMemoryFor(long bytes, boolean forHandler) {
        return memory.hasRoomFor(bytes) || (forHandler && memory.hasHeadroomForHandler(bytes));
    }

    /** Expires the messages that would otherwise wait for a receive, because memory is short. */
    public void freeWhatHasExpired() {
        memorySavers.fireDueLate();
        memory.reclaimAbandoned();
    }

    /** Notes that the dialect has decided a message's fate, and what the other would have done. */
    public void noteDialectCase(Dialect.Case met, Events.Place at, ServiceBusMessage message) {
        events.dialectsDiffer(met, at, message, dialect.otherwise(met));
    }

    /** Lets go of everything, as the namespace closes. */
    public void close() {
        roomWaits.resumeAll();
        events.close();
        timers.clear();
        memorySavers.clear();
        handOvers.clear();
        memory.close();
    }
}
