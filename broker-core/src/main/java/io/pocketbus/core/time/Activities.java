package io.pocketbus.core.time;

import io.pocketbus.core.time.Work.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The work that is ready or running on one timeline, which a {@link Wait} waits for. Work whose thread is itself
 * advancing virtual time counts as asleep until its target, which lets several slow handlers overlap as they would on a
 * real clock.
 */
final class Activities {
    /** Asked, outside this monitor, whether they find no work that cannot announce itself, such as bytes in a socket. */
    final List<BooleanSupplier> probes = new CopyOnWriteArrayList<>();

    final Set<Work> open = new HashSet<>();
    /** Counts whatever could give anyone something new to do. Quiet lasts for as long as this stays the same. */
    long changes;
    /** Only a hint that handlers are getting on, so it is written without this monitor and may miss a count. */
    int progress;
    /** Spares the message path this monitor for as long as no open work has been passed. */
    volatile boolean anyPassed;
    /** How often a wait has gone on without a remote consumer that seemed to be at work. */
    int guessesPassed;
    /** How many waits for quiet have begun. */
    final AtomicLong waits = new AtomicLong();
    /** The thread whose receives are the test's own, and not those of a consumer to wait for. */
    volatile Thread testThread = Thread.currentThread();

    synchronized Work begin(Kind kind) {
        Work work = new Work(this, kind);
        open.add(work);
        changes++;
        return work;
    }

    synchronized void end(Work work) {
        if (open.remove(work)) {
            noteChange();
        }
    }

    synchronized void noteChange() {
        changes++;
        notifyAll();
    }

    void noteProgress() {
        progress++;
        if (anyPassed) {
            awaitCurrentAgain();
        }
    }

    synchronized boolean isIdle() {
        return open.stream().noneMatch(work -> !work.isReceiveLoop() && work.isBusy(changes));
    }

    synchronized boolean hasReceiveLoop() {
        return open.stream().anyMatch(work -> work.isReceiveLoop() && !work.passed);
    }

    /** Returns the work that this thread is doing, if any. */
    synchronized @Nullable Work current() {
        for (Work work : open) {
            if (work.isOnCurrentThread()) {
                return work;
            }
        }
        return null;
    }

    synchronized void sleepCurrentUntil(long target) {
        for (Work work : open) {
            if (work.isOnCurrentThread()) {
                work.sleepsUntil = target;
            }
        }
        noteChange();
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

    /** Notes that this thread is about to block in a receive. If it is not at work already, it is a receive loop. */
    void beginReceive(Future<?> receive) {
        if (Thread.currentThread().equals(testThread)) {
            return;
        }
        synchronized (this) {
            Work work = currentOrNewLoop();
            work.receive = receive;
            work.lookedAt = work.returnedAt;
            work.passed = false;
            notifyAll();
        }
    }

    void endReceive(boolean gotSomething) {
        if (Thread.currentThread().equals(testThread)) {
            return;
        }
        synchronized (this) {
            Work work = current();
            if (work == null) {
                return;
            }
            work.receive = null;
            if (work.isReceiveLoop()) {
                work.kind = gotSomething ? Kind.LOOP_HANDLING : Kind.LOOP_POLLING;
            }
            if (work.kind != Kind.LOOP_POLLING) {
                changes++;
            }
            work.returnedAt = changes;
            notifyAll();
        }
    }

    /** Notes that this thread has got a message from a remote receive. Unless it is at work already, it is a loop. */
    void endRemoteReceive(Predicate<StackTraceElement> isDone) {
        if (Thread.currentThread().equals(testThread)) {
            return;
        }
        synchronized (this) {
            Work work = currentOrNewLoop();
            if (work.isReceiveLoop()) {
                work.kind = Kind.LOOP_HANDLING;
                work.passed = false;
                work.remote = new RemoteHandling(isDone);
                noteChange();
            }
        }
    }

    private Work currentOrNewLoop() {
        Work work = current();
        return work == null ? beginLoop() : work;
    }

    private Work beginLoop() {
        open.removeIf(other -> other.isReceiveLoop() && other.thread != null && !other.thread.isAlive());
        Work work = begin(Kind.LOOP_POLLING);
        work.thread = Thread.currentThread();
        return work;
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
}
