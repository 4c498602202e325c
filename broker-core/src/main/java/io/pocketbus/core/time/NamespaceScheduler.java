package io.pocketbus.core.time;

import io.pocketbus.spi.SystemScheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** One namespace's threads and timers, on a timeline that may be virtual and shared with other namespaces. */
public final class NamespaceScheduler extends SystemScheduler {
    private final Timeline timeline;

    /** Creates the scheduler of the named namespace. */
    public NamespaceScheduler(String name, Timeline timeline) {
        super(name);
        this.timeline = timeline;
    }

    /** Returns the clock behind {@link #now()}. */
    public Timeline timeline() {
        return timeline;
    }

    @Override
    public Instant now() {
        return timeline.instantAt(timeline.nanos());
    }

    @Override
    public boolean isVirtual() {
        return timeline instanceof VirtualTimeline;
    }

    @Override
    public Cancellable schedule(Duration delay, Phase phase, Runnable task) {
        return scheduleAt(Nanos.after(timeline.nanos(), delay.isNegative() ? Duration.ZERO : delay), phase, task);
    }

    /** Runs the task at a point on the timeline. */
    public Cancellable scheduleAt(long at, Phase phase, Runnable task) {
        return timeline instanceof VirtualTimeline virtual
                ? virtual.schedule(this, at, phase, task)
                : scheduleInRealTime(Duration.ofNanos(at - timeline.nanos()), task);
    }

    @Override
    public Activity beginActivity() {
        return timeline.activities.begin(Work.Kind.ANNOUNCED);
    }

    @Override
    public void receivesOnThisThread(CompletableFuture<?> source) {
        if (isVirtual()) {
            timeline.activities.beginReceive(source);
        }
    }

    @Override
    public void receivedOnThisThread(boolean gotSomething) {
        if (isVirtual()) {
            timeline.activities.endReceive(gotSomething);
        }
    }

    @Override
    public void close() {
        super.close();
        // Virtual time can outlive the namespace, which its timers would keep in memory.
        if (timeline instanceof VirtualTimeline virtual) {
            virtual.cancelAll(this);
        }
    }

    /** Tells virtual time where to ask for the point at which time will next change something in the namespace. */
    public void watchDeadlines(LongSupplier nextDeadline) {
        if (timeline instanceof VirtualTimeline virtual) {
            virtual.watchDeadlines(this, nextDeadline);
        }
    }

    /** Tells virtual time that handlers are getting on, so that it does not take a long backlog for a blockage. */
    public void noteProgress() {
        timeline.activities.noteProgress();
    }

    /** Tells whether no activity on the timeline is ready or running. */
    public boolean isIdle() {
        return timeline.activities.isIdle();
    }
}
