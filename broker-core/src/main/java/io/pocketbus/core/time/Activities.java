package io.pocketbus.core.time;

import io.pocketbus.ServiceBusException;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The work that is ready or running on one timeline. Work whose thread is itself advancing virtual time counts as
 * asleep until its target, which lets several slow handlers overlap as they would on a real clock.
 */
final class Activities {
    private static final long AWAKE = -1;
    private static final long POLL_MILLIS = 10;
    /** A thread that is computing, or starved of CPU, gets this many times the patience of one that is blocked. */
    private static final int RUNNABLE_FACTOR = 5;

    private final Set<Work> open = new HashSet<>();
    /** Only a hint that handlers are getting on, so it is written without this monitor and may miss a count. */
    private int progress;
    /** Spares the message path this monitor for as long as no open work has been passed. */
    private volatile boolean anyPassed;

    synchronized Work begin() {
        Work work = new Work();
        open.add(work);
        return work;
    }

    void noteProgress() {
        progress++;
        if (anyPassed) {
            awaitCurrentAgain();
        }
    }

    synchronized boolean isIdle() {
        return open.isEmpty();
    }

    synchronized void signal() {
        notifyAll();
    }

    synchronized void sleepCurrentUntil(long target) {
        for (Work work : open) {
            if (work.isOnCurrentThread()) {
                work.sleepsUntil = target;
            }
        }
        notifyAll();
    }

    void wakeCurrent() {
        sleepCurrentUntil(AWAKE);
    }

    /** Returns the first point after the present at which sleeping work goes on. */
    synchronized long nextWaking(long now) {
        long next = Nanos.NEVER;
        for (Work work : open) {
            if (work.sleepsUntil > now) {
                next = Math.min(next, work.sleepsUntil);
            }
        }
        return next;
    }

    /** Waits until no other work can go on. Work that outlasts the patience is passed until it makes progress. */
    synchronized void awaitQuiet(Timeline timeline, long target, Duration patience) {
        long since = System.nanoTime();
        int seenProgress = progress;
        Set<Work> awaited = awaited(timeline.nanos(), target);
        while (!awaited.isEmpty()) {
            pause();
            Set<Work> remaining = awaited(timeline.nanos(), target);
            if (progress != seenProgress || !remaining.equals(awaited)) {
                since = System.nanoTime();
                seenProgress = progress;
            }
            long waited = System.nanoTime() - since;
            for (Work work : remaining) {
                work.passed = waited / (work.isRunnable() ? RUNNABLE_FACTOR : 1) >= Nanos.of(patience)
                        && work.sleepsUntil == AWAKE;
                if (work.passed) {
                    anyPassed = true;
                }
            }
            remaining.removeIf(work -> work.passed);
            awaited = remaining;
        }
    }

    /** One activity handles many messages, so a handler that was blocked must not excuse those that follow it. */
    private synchronized void awaitCurrentAgain() {
        boolean others = false;
        for (Work work : open) {
            work.passed &= !work.isOnCurrentThread();
            others |= work.passed;
        }
        anyPassed = others;
    }

    private Set<Work> awaited(long now, long target) {
        boolean insideWork = false;
        for (Work work : open) {
            insideWork |= work.isOnCurrentThread();
        }
        Set<Work> awaited = new HashSet<>();
        for (Work work : open) {
            boolean blocksUs;
            if (work.sleepsUntil == AWAKE) {
                blocksUs = true;
            } else if (now >= target) {
                // A caller from outside sees a slow handler out; handlers never wait for each other to return.
                blocksUs = !insideWork;
            } else {
                blocksUs = work.sleepsUntil <= now;
            }
            if (blocksUs && !work.passed && !work.isOnCurrentThread()) {
                awaited.add(work);
            }
        }
        return awaited;
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is in awaitQuiet.
    private void pause() {
        try {
            wait(POLL_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceBusException("Interrupted while virtual time waited for running handlers.", e);
        }
    }

    /** One activity. Its fields are guarded by the monitor of the enclosing {@link Activities}. */
    final class Work implements Scheduler.Activity {
        private @Nullable Thread thread;
        private long sleepsUntil = AWAKE;
        private boolean passed;

        @Override
        public void run(Runnable work) {
            synchronized (Activities.this) {
                thread = Thread.currentThread();
            }
            try {
                work.run();
            } finally {
                end();
            }
        }

        @Override
        public void end() {
            synchronized (Activities.this) {
                open.remove(this);
                Activities.this.notifyAll();
            }
        }

        private boolean isOnCurrentThread() {
            return Thread.currentThread().equals(thread);
        }

        private boolean isRunnable() {
            return thread != null && thread.getState() == Thread.State.RUNNABLE;
        }
    }
}
