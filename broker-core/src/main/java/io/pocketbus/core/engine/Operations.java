package io.pocketbus.core.engine;

import io.pocketbus.ClosedException;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.NamespaceLock;
import io.pocketbus.core.runtime.OperationClock;
import io.pocketbus.core.runtime.RoomWaits;
import io.pocketbus.core.runtime.Timers;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.core.time.Timeline;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.Transaction;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the engine is entered. One operation is one hold of the namespace's lock, between {@link #enter} and {@link
 * #exit}. Entering applies the deadlines that are due. Exiting forwards what has to move on, and then serves the
 * receivers that wait. What the operation recorded in the journal survives a crash together or not at all.
 */
final class Operations {
    static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final Context context;
    private final NamespaceLock lock;
    private final OperationClock clock;
    private final Timers timers;
    private final ArrayDeque<Runnable> handOvers;
    private final RoomWaits roomWaits;
    private Scheduler.@Nullable Cancellable wakeUp;
    private long wakeUpAt = Nanos.NEVER;
    private boolean closed;

    Operations(Context context) {
        this.context = context;
        lock = context.lock();
        clock = context.clock();
        timers = context.timers();
        handOvers = context.handOvers();
        roomWaits = context.roomWaits();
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

    /** As {@link #call}, for a change that is acknowledged by returning: with storage, it waits for the disk. */
    <T> T callDurably(Supplier<T> operation) {
        T result = call(operation);
        context.journal().awaitDurable();
        return result;
    }

    void runDurably(Runnable operation) {
        run(operation);
        context.journal().awaitDurable();
    }

    /** With storage, holds an answer back until the disk has all that it acknowledges or shows. */
    <T extends @Nullable Object> CompletableFuture<T> whenDurable(CompletableFuture<T> answer) {
        return context.journal().whenDurable(answer);
    }

    /** As {@link #call}, with an answer that is held back {@linkplain #whenDurable until it is durable}. */
    <T> CompletableFuture<T> answer(Supplier<T> operation) {
        return whenDurable(CompletableFuture.completedFuture(call(operation)));
    }

    /** Acknowledges a change. Within a transaction only the commit promises anything, so nothing is waited for. */
    CompletableFuture<Void> acknowledge(@Nullable Transaction transaction) {
        return transaction == null ? whenDurable(DONE) : DONE;
    }

    void run(Runnable operation) {
        context.journal().requireWorking();
        if (!runIfOpen(operation)) {
            throw closedException();
        }
    }

    /** Runs an operation that tidies up, which a closed namespace does not need, and tells whether it did. */
    boolean runIfOpen(Runnable operation) {
        if (!enterIfOpen()) {
            return false;
        }
        try {
            operation.run();
            return true;
        } finally {
            exit();
        }
    }

    void requireOpen() {
        enter();
        exit();
    }

    void enter() {
        context.journal().requireWorking();
        if (!enterIfOpen()) {
            throw closedException();
        }
    }

    boolean enterIfOpen() {
        // The time is read outside the lock to keep that short, and again if we had to wait.
        Timeline timeline = clock.timeline();
        long time = timeline.nanos();
        if (!lock.tryLock()) {
            lock.lock();
            time = timeline.nanos();
        }
        boolean entered = false;
        try {
            if (!closed) {
                clock.advanceTo(time);
                if (hasWorkDue()) {
                    catchUp();
                }
                entered = true;
            }
            return entered;
        } finally {
            if (!entered) {
                lock.unlock();
            }
        }
    }

    void exit() {
        List<String> warnings;
        try {
            if (!closed) {
                if (hasWorkDue()) {
                    catchUp();
                }
                armWakeUp();
            }
            warnings = context.warnings().take();
        } finally {
            context.journal().commit();
            lock.unlock();
        }
        if (warnings != null) {
            context.warnings().write(warnings);
        }
    }

    /** Makes the present operation the last. */
    void markClosed() {
        closed = true;
        cancelWakeUp();
    }

    ClosedException closedException() {
        return new ClosedException(
                "The namespace '" + context.name() + "' is closed. Create a new Pocketbus, or close this one later.");
    }

    /** Most operations have none, and this much is small enough to be compiled into each. */
    private boolean hasWorkDue() {
        return timers.firstDeadline() <= clock.now() || !handOvers.isEmpty() || !roomWaits.isEmpty();
    }

    /** Does all that is due and all that follows from it, each step of which can cause another. */
    private void catchUp() {
        while (true) {
            if (timers.firstDeadline() <= clock.now()) {
                timers.fireDue();
            }
            Runnable handOver = handOvers.poll();
            if (handOver != null) {
                handOver.run();
            } else if (roomWaits.isEmpty() || !resumeOneThatHasRoom()) {
                return;
            }
        }
    }

    private boolean resumeOneThatHasRoom() {
        // Memory that another namespace frees after this look would otherwise go unnoticed.
        roomWaits.wakeUpWith(this::wakeUp);
        context.memory().watchOthers();
        return roomWaits.resumeOne();
    }

    /** Arranges an operation at the first deadline, if anybody would notice it. Otherwise no thread is needed. */
    private void armWakeUp() {
        long deadline = timers.firstDeadline();
        if (context.isWatched() && deadline < wakeUpAt) {
            // The new one first, so that virtual time never finds none.
            Scheduler.Cancellable sooner =
                    context.scheduler().scheduleAt(deadline, Scheduler.Phase.BROKER, this::wakeUp);
            cancelWakeUp();
            wakeUp = sooner;
            wakeUpAt = deadline;
        }
    }

    private void wakeUp() {
        runIfOpen(this::cancelWakeUp);
    }

    private void cancelWakeUp() {
        if (wakeUp != null) {
            wakeUp.cancel();
        }
        wakeUp = null;
        wakeUpAt = Nanos.NEVER;
    }
}
