package io.pocketbus.test.report;

import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.faults.FaultInjector;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What Pocketbus saw during a failed test: the likely causes, the likeliest first, then the faults and the events. */
public final class FailureStory {
    private static final int MOST_OF_A_KIND = 5;
    /** About as far as the real clock gets ahead of virtual time in one test. */
    private static final Duration NEAR_MISS = Duration.ofSeconds(30);

    private static final String CLOCK_ADVICE = " If the application reads the real clock, give it time.clock(), or set"
            + " applicationClock = ApplicationClock.REAL.";

    private final Pocketbus bus;
    private final Hooks hooks;
    private final Incidents incidents;
    private final List<EntityPath> paths;

    /** Prepares the story of a namespace that has these entities and sub-queues. */
    public FailureStory(Pocketbus bus, Hooks hooks, Incidents incidents, List<EntityPath> paths) {
        this.bus = bus;
        this.hooks = hooks;
        this.incidents = incidents;
        this.paths = paths;
    }

    /** Returns the story in a form that a test's report shows, beside a failure that keeps its own type. */
    public Throwable asSuppressed() {
        List<String> causes = new ArrayList<>(incidents.handlerFailures());
        causes.addAll(incidents.refusals());
        if (hooks.idleness().waitMissedADeadline()) {
            causes.add(FinalChecks.WAIT_MISSED_A_DEADLINE);
        }
        if (bus.virtualTime() != null && !hooks.remoteClients().shiftsTimes()) {
            causes.addAll(scheduledInThePast());
            causes.addAll(notQuiteDue());
        }
        if (hooks.idleness().guessesPassed() > 0) {
            causes.add("A remote client held a lock, or asked for no more, for a real second, and waiting went on"
                    + " without it. If it was still at work, give it longer with blockedHandlerWait.");
        }
        causes.addAll(withoutConsumer());
        return new RecentStory((causes.isEmpty()
                        ? ""
                        : causes.stream().collect(Collectors.joining("\n  ", "Likely causes:\n  ", "\n")))
                + (hooks.interceptor() instanceof FaultInjector faults ? faults.report() : "")
                + bus.history());
    }

    private List<String> scheduledInThePast() {
        List<String> lines = new ArrayList<>();
        for (BrokerEvent event : bus.history().events()) {
            Instant due = event.message().scheduledEnqueueTime();
            if (event.kind() == BrokerEvent.Kind.ACCEPTED && due != null && due.isBefore(event.time())) {
                lines.add("The message '" + event.message().messageId() + "' was scheduled at '" + event.entityPath()
                        + "' for a time that was already " + Duration.between(due, event.time()) + " past."
                        + CLOCK_ADVICE);
            }
        }
        return first(lines);
    }

    private List<String> notQuiteDue() {
        Instant now = hooks.scheduler().now();
        List<String> lines = new ArrayList<>();
        for (EntityPath path : paths) {
            for (HeldMessage held : bus.inspect(path.toString())) {
                Instant due = held.message().scheduledEnqueueTime();
                if (held.state() == ServiceBusMessageState.SCHEDULED
                        && due != null
                        && due.isBefore(now.plus(NEAR_MISS))) {
                    lines.add("The message '" + held.message().messageId() + "' at '" + path + "' is due only in "
                            + Duration.between(now, due) + "." + CLOCK_ADVICE);
                }
            }
        }
        return first(lines);
    }

    private List<String> withoutConsumer() {
        List<String> lines = new ArrayList<>();
        for (EntityPath path : paths) {
            if (path.subQueue() == null && !incidents.hadConsumer(path.toString())) {
                long waiting = bus.inspect(path.toString()).stream()
                        .filter(held -> held.state() == ServiceBusMessageState.ACTIVE)
                        .count();
                if (waiting > 0) {
                    lines.add("'" + path + "' holds " + waiting + (waiting == 1 ? " message" : " messages")
                            + " and has had no consumer.");
                }
            }
        }
        return first(lines);
    }

    private static List<String> first(List<String> lines) {
        return lines.subList(0, Math.min(lines.size(), MOST_OF_A_KIND));
    }

    private static final class RecentStory extends RuntimeException {
        private static final long serialVersionUID = 1L;

        RecentStory(String story) {
            super("What Pocketbus saw.\n" + story, null, false, false);
        }
    }
}
