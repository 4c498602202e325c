package io.pocketbus.core.time;

import java.time.Duration;
import java.util.Set;

/** The wait before each step of virtual time towards a target. */
final class StepWait extends Wait {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final VirtualTimeline timeline;
    private final long target;
    private final boolean insideWork;

    StepWait(VirtualTimeline timeline, long target) {
        super(timeline, /* lenient= */ true);
        this.timeline = timeline;
        this.target = target;
        insideWork = timeline.activities.current() != null;
    }

    @Override
    boolean isFor(Work work) {
        if (work.sleepsUntil == Work.AWAKE) {
            return true;
        }
        long now = timeline.nanos();
        // A caller from outside sees a slow handler out; handlers never wait for each other to return.
        return now >= target ? !insideWork : work.sleepsUntil <= now;
    }

    @Override
    void checkLimit(Set<Work> awaited, long stalledNanos) {
        // With no work to name, it is a probe that finds no quiet, and there is no going on without that.
        if ((handlerWait() == null || awaited.isEmpty()) && stalledNanos >= LIMIT.toNanos()) {
            throw failure(
                    "Virtual time cannot advance: a handler has been blocked for " + LIMIT.toSeconds()
                            + " real seconds. To make a handler slow, call advance inside it. If it is meant to stay"
                            + " blocked while time moves on, set blockedHandlerWait.",
                    awaited);
        }
    }
}
