package io.pocketbus.core.engine;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.time.DeadlineHeap;
import io.pocketbus.core.time.NamespaceScheduler;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.core.time.Timeline;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Scheduler;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One namespace's engine. Every operation runs between {@link #enter} and {@link #exit}: entering takes the lock and
 * applies the deadlines that are due, and exiting forwards what has to move on and serves the receivers that wait.
 */
public final class Broker implements MemoryBudget.Holder {
    final String name;
    final TierLimits limits;
    final DialectRules dialect;
    final NamespaceScheduler scheduler;
    final Timeline timeline;
    final long createdAt;
    final MemoryBudget.Account memory;
    final Entities entities = new Entities(this);
    final Events events = new Events(this);
    final Forwarder forwarder = new Forwarder(this);
    final MemoryWaits memoryWaits = new MemoryWaits(this);
    final DeadlineHeap<Alarm> agenda = new DeadlineHeap<>();
    final Set<EngineTransaction> transactions = new LinkedHashSet<>();

    /** The time of the current operation, read once. */
    long now;
    /** Waiting calls and listeners. With none, deadlines can wait for the next operation and need no timer. */
    int watchers;

    private final NamespaceLock lock = new NamespaceLock();
    private final ArrayDeque<WaitingLine<?>> linesToServe = new ArrayDeque<>(4);
    private Scheduler.@Nullable Cancellable wakeUp;
    private long wakeUpAt = Nanos.NEVER;
    private boolean closed;

    /** Creates an empty namespace. */
    public Broker(String name, TierLimits limits, Dialect dialect, Timeline timeline, MemoryBudget budget) {
        this.name = name;
        this.limits = limits;
        this.dialect = DialectRules.of(dialect);
        this.timeline = timeline;
        scheduler = new NamespaceScheduler(name, timeline);
        createdAt = timeline.nanos();
        now = createdAt;
        memory = budget.open(this);
    }

    /** Opens a connection that reports the given host name. */
    public Connection connect(String host) {
        enter();
        exit();
        return new EngineConnection(this, host);
    }

    /** Returns the administration that Azure offers. */
    public Administration administration() {
        return new EngineAdministration(this, false);
    }

    /** Returns an administration for declared topologies, which may forward to entities that do not exist (yet). */
    public Administration declarations() {
        return new EngineAdministration(this, true);
    }

    /** Returns the operations that Azure does not offer. */
    public Maintenance maintenance() {
        return new Maintenance(this);
    }

    /** Returns the view of stored messages that changes nothing. */
    public Inspection inspection() {
        return new Inspection(this);
    }

    /** Returns the stream of what happens to messages. */
    public Events events() {
        return events;
    }

    /** Returns the namespace's time and threads. */
    public NamespaceScheduler scheduler() {
        return scheduler;
    }

    /** Drops everything and fails the calls that wait. Closing twice is harmless. */
    public void close() {
        if (!enterIfOpen()) {
            return;
        }
        try {
            closed = true;
            for (Mailbox mailbox : entities.mailboxes()) {
                mailbox.failWaiters(closedException());
            }
            entities.clear();
            events.close();
            transactions.clear();
            memoryWaits.clear();
            for (Alarm alarm = agenda.firstDueBy(Nanos.NEVER); alarm != null; alarm = agenda.firstDueBy(Nanos.NEVER)) {
                alarm.silence();
            }
            memory.close();
            cancelWakeUp();
        } finally {
            lock.unlock();
        }
        scheduler.close();
    }

    @Override
    public void tryFreeExpired() {
        if (lock.tryLock() && admit(timeline.nanos())) {
            try {
                entities.expireEverywhere();
            } finally {
                exit();
            }
        }
    }

    /** Runs one operation. The paths that every message takes spell this out instead, to allocate nothing. */
    <T> T call(Supplier<T> operation) {
        enter();
        try {
            return operation.get();
        } finally {
            exit();
        }
    }

    void run(Runnable operation) {
        enter();
        try {
            operation.run();
        } finally {
            exit();
        }
    }

    /** Runs an operation that tidies up, which a closed namespace does not need. */
    void runIfOpen(Runnable operation) {
        if (enterIfOpen()) {
            try {
                operation.run();
            } finally {
                exit();
            }
        }
    }

    void enter() {
        if (!enterIfOpen()) {
            throw closedException();
        }
    }

    boolean enterIfOpen() {
        // Read outside the lock to keep that short, and again if we had to wait.
        long time = timeline.nanos();
        if (!lock.tryLock()) {
            lock.lock();
            time = timeline.nanos();
        }
        return admit(time);
    }

    void exit() {
        try {
            finishConsequences();
            if (watchers > 0 && agenda.firstDeadline() < wakeUpAt) {
                armWakeUp();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Has the line served when the operation ends, so that its waiters see a batch or a transaction whole. */
    @SuppressWarnings("ReferenceEquality")
    void serveLater(WaitingLine<?> line) {
        if (linesToServe.peekLast() != line) {
            linesToServe.add(line);
        }
    }

    /** Lets other threads in. The caller is between two operations. */
    void giveWay() {
        lock.giveWay();
    }

    /** With the lock held: catches up with the time and returns true, or unlocks and returns false. */
    private boolean admit(long time) {
        boolean admitted = false;
        try {
            if (!closed) {
                catchUp(Math.max(now, time));
                admitted = true;
            }
            return admitted;
        } finally {
            if (!admitted) {
                lock.unlock();
            }
        }
    }

    private void catchUp(long time) {
        if (agenda.firstDeadline() <= time) {
            ringAlarms(time);
        }
        now = time;
    }

    private void ringAlarms(long time) {
        for (Alarm alarm = agenda.firstDueBy(time); alarm != null; alarm = agenda.firstDueBy(time)) {
            now = Math.max(now, agenda.deadlineOf(alarm));
            alarm.silence();
            alarm.ring();
            forwarder.run();
        }
        now = time;
        finishConsequences();
    }

    private void finishConsequences() {
        do {
            forwardAndServe();
        } while (memoryWaits.resume());
    }

    private void forwardAndServe() {
        forwarder.run();
        for (WaitingLine<?> line = linesToServe.poll(); line != null; line = linesToServe.poll()) {
            line.serve();
            forwarder.run();
        }
    }

    private void armWakeUp() {
        cancelWakeUp();
        wakeUpAt = agenda.firstDeadline();
        wakeUp = scheduler.scheduleAt(wakeUpAt, Scheduler.Phase.BROKER, this::wake);
    }

    private void cancelWakeUp() {
        if (wakeUp != null) {
            wakeUp.cancel();
        }
        wakeUp = null;
        wakeUpAt = Nanos.NEVER;
    }

    private void wake() {
        if (enterIfOpen()) {
            cancelWakeUp();
            exit();
        }
    }

    private IllegalStateException closedException() {
        return new IllegalStateException(
                "The namespace '" + name + "' is closed. Create a new Pocketbus, or close this one later.");
    }
}
