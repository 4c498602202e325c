package io.pocketbus.core.engine;

import io.pocketbus.ClosedException;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.NamespaceLock;
import io.pocketbus.core.runtime.Timers;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.core.time.Timeline;
import io.pocketbus.spi.Scheduler;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the engine is entered. One operation is one hold of the namespace's lock, between {@link #enter} and {@link
 * #exit}. Entering applies the deadlines that are due. Exiting forwards what has to move on, and then serves the
 * receivers that wait.
 */
final class Operations {
    private final Context context;
    private final NamespaceLock lock;
    private final Timers timers;
    private Scheduler.@Nullable Cancellable wakeUp;
    private long wakeUpAt = Nanos.NEVER;
    private boolean closed;

    Operations(Context context) {
        this.context = context;
        lock = context.lock();
        timers = context.timers();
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
        if (!enterIfOpen()) {
            throw closedException();
        }
    }

    boolean enterIfOpen() {
        // The time is read outside the lock to keep that short, and again if we had to wait.
        Timeline timeline = context.clock().timeline();
        long time = timeline.nanos();
        if (!lock.tryLock()) {
            lock.lock();
            time = timeline.nanos();
        }
        boolean entered = false;
        try {
            if (!closed) {
                context.clock().advanceTo(time);
                catchUp();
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
                catchUp();
                armWakeUp();
            }
            warnings = context.warnings().take();
        } finally {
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

    /** Does all that is due and all that follows from it, each step of which can cause another. */
    private void catchUp() {
        while (true) {
            if (timers.firstDeadline() <= context.now()) {
                timers.fireDue();
            }
            Runnable handOver = context.handOvers().poll();
            if (handOver != null) {
                handOver.run();
            } else if (context.roomWaits().isEmpty() || !context.roomWaits().resumeOne()) {
                return;
            }
        }
    }

    /** Arranges an operation at the first deadline, if anybody would notice it. Otherwise no thread is needed. */
    private void armWakeUp() {
        long deadline = timers.firstDeadline();
        if (deadline < wakeUpAt && context.isWatched()) {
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
