package io.pocketbus.core.engine;

import io.pocketbus.ClosedException;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.time.NamespaceScheduler;
import io.pocketbus.core.time.Timeline;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One namespace's engine. Every operation runs between {@link #enter} and {@link #exit}: entering takes the lock and
 * applies the deadlines that are due, and exiting forwards what has to move on and serves the receivers that wait.
 * Both do so a {@link Slice} at a time, and only as far as the operation's scope needs: the name of the queue or topic
 * that it concerns.
 */
public final class Broker implements MemoryBudget.Holder {
    /** The scope of an operation that can read or change any entity. */
    static final String EVERY_ENTITY = "*";

    /** The scope of an operation that depends on no entity's state. */
    static final String NO_ENTITY = "";

    private static final int SLICES_A_TURN = 16;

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
    final Agenda agenda = new Agenda(this);
    final Slice slice = new Slice();
    final Set<EngineTransaction> transactions = new LinkedHashSet<>();

    /** The lines to serve when the operation ends, so that their waiters see a batch or a transaction whole. */
    final ArrayDeque<WaitingLine<?>> lines = new ArrayDeque<>(4);

    /** The time of the current operation, read once. */
    long now;
    /** Waiting calls and listeners. With none, deadlines can wait for the next operation and need no timer. */
    int watchers;

    private final NamespaceLock lock = new NamespaceLock();
    /** Taken before the lock, and never while holding it. */
    private final ReentrantLock turn = new ReentrantLock(true);

    private final WakeUp wakeUp = new WakeUp(this);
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
        requireOpen();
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
        if (!enterIfOpen(NO_ENTITY)) {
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
            agenda.clear();
            lines.clear();
            memory.close();
            wakeUp.cancel();
        } finally {
            lock.unlock();
        }
        scheduler.close();
    }

    @Override
    public void tryFreeExpired() {
        if (lock.tryLock()) {
            try {
                if (!closed) {
                    now = Math.max(now, timeline.nanos());
                    freeExpired();
                    catchUp(EVERY_ENTITY);
                }
            } finally {
                unlock();
            }
        }
    }

    /** Frees all that time has made free. Memory has run out, so this does not wait for a later slice. */
    void freeExpired() {
        finishNow(EVERY_ENTITY);
        entities.expireEverywhere();
    }

    /** Works off the scope's arrears in the middle of an operation, which cannot give the lock up. */
    void finishNow(String scope) {
        slice.lift();
        agenda.ringDue(scope);
    }

    /** Runs one operation. The paths that every message takes spell this out instead, to allocate nothing. */
    <T> T call(String scope, Supplier<T> operation) {
        enter(scope);
        try {
            return operation.get();
        } finally {
            exit(scope);
        }
    }

    <T> T call(Supplier<T> operation) {
        return call(EVERY_ENTITY, operation);
    }

    void run(String scope, Runnable operation) {
        if (!runIfOpen(scope, operation)) {
            throw closedException();
        }
    }

    void run(Runnable operation) {
        run(EVERY_ENTITY, operation);
    }

    /** Runs an operation that tidies up, which a closed namespace does not need, and tells whether it did. */
    boolean runIfOpen(String scope, Runnable operation) {
        if (!enterIfOpen(scope)) {
            return false;
        }
        try {
            operation.run();
            return true;
        } finally {
            exit(scope);
        }
    }

    /** Returns what the operation's chores add to a list. */
    <T> List<T> collect(String scope, Consumer<List<T>> operation) {
        List<T> found = new ArrayList<>();
        run(scope, () -> operation.accept(found));
        // Closing the namespace would have cut them short.
        requireOpen();
        return found;
    }

    void enter(String scope) {
        if (!enterIfOpen(scope)) {
            throw closedException();
        }
    }

    boolean enterIfOpen(String scope) {
        return lockIfOpen() && (beginOrUnlock(scope) || enterAfterArrears(scope));
    }

    void exit(String scope) {
        String unfinished = null;
        try {
            if (agenda.firstDeadline() <= now || !lines.isEmpty() || memoryWaits.any()) {
                unfinished = catchUp(scope);
            }
        } finally {
            unlock();
        }
        if (unfinished != null && enterAfterArrears(unfinished)) {
            exit(unfinished);
        }
    }

    /** Does one slice, so that other timers get their turn; arrears that are left arm the next wake-up at once. */
    void wake() {
        runIfOpen(NO_ENTITY, () -> {
            wakeUp.cancel();
            catchUp(EVERY_ENTITY);
        });
        lock.giveWay();
    }

    /** For a long run of operations, which would otherwise win the lock back each time. */
    void giveWay() {
        lock.giveWay();
    }

    void requireOpen() {
        enter(NO_ENTITY);
        exit(NO_ENTITY);
    }

    /**
     * Threads with arrears take turns of several slices, since changing threads costs more than a slice does. One that
     * waits for every entity keeps its turn: it would never get in if the others could go on to start new jobs.
     */
    private boolean enterAfterArrears(String scope) {
        while (true) {
            turn.lock();
            try {
                for (int slices = 0; slices < SLICES_A_TURN || scope.equals(EVERY_ENTITY); slices++) {
                    lock.giveWay();
                    if (!lockIfOpen()) {
                        return false;
                    }
                    if (beginOrUnlock(scope)) {
                        return true;
                    }
                }
            } finally {
                turn.unlock();
            }
        }
    }

    private boolean lockIfOpen() {
        // Read outside the lock to keep that short, and again if we had to wait.
        long time = timeline.nanos();
        if (!lock.tryLock()) {
            lock.lock();
            time = timeline.nanos();
        }
        if (closed) {
            lock.unlock();
            return false;
        }
        now = Math.max(now, time);
        return true;
    }

    /** Lets the operation begin if a slice at most stood in its way. */
    private boolean beginOrUnlock(String scope) {
        slice.begin();
        if (agenda.firstDeadline() > now) {
            return true;
        }
        boolean ready = false;
        try {
            catchUp(scope);
            ready = !agenda.isBehind(scope);
            slice.begin();
            return ready;
        } finally {
            if (!ready) {
                unlock();
            }
        }
    }

    /** Rings, forwards and serves for as long as the slice lasts. Returns the scope that has work left, if any. */
    private @Nullable String catchUp(String scope) {
        String reached = scope;
        while (true) {
            agenda.ringDue(reached);
            for (WaitingLine<?> line = lines.poll(); line != null; line = lines.poll()) {
                if (!agenda.holdsBack(line)) {
                    line.serve();
                    agenda.ringDue(reached);
                }
            }
            if (!memoryWaits.resume()) {
                return agenda.scopeOfArrears(reached);
            }
            // The memory that this operation freed has set another entity going.
            reached = EVERY_ENTITY;
        }
    }

    private void unlock() {
        try {
            if (watchers > 0) {
                wakeUp.armBy(agenda.firstDeadline());
            }
        } finally {
            lock.unlock();
        }
    }

    private IllegalStateException closedException() {
        return new ClosedException(
                "The namespace '" + name + "' is closed. Create a new Pocketbus, or close this one later.");
    }
}
