package io.pocketbus.core.trace;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.MessageTrace;
import io.pocketbus.core.engine.EventStream;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.core.runtime.Report;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The namespace's latest events, within a bound on the heap that they and their messages take. */
public final class Trace implements Events.Sink {
    private static final long MAX_WEIGHT = 64L * 1024 * 1024;
    /** The trace draws on the memory budget, and must leave most of it for messages. */
    private static final int BUDGET_SHARE = 8;

    private final EventStream events;
    private volatile boolean recording;
    private final long maxWeight;
    private ReportQueue kept = new ReportQueue();
    private long forgotten;

    /** Creates a trace that is off. */
    public Trace(EventStream events) {
        this.events = events;
        maxWeight = Math.min(MAX_WEIGHT, events.memory().limit() / BUDGET_SHARE);
    }

    /** Starts recording, unless it already is. */
    public synchronized void start() {
        if (!recording) {
            events.add(this);
            recording = true;
        }
    }

    /** Returns the events of one message, of one correlation id, or with neither of all, with the copies that the caller has found. */
    public MessageTrace of(@Nullable String messageId, @Nullable String correlationId, List<HeldMessage> copies) {
        Contents contents = events.read(() -> new Contents(kept.toList(), forgotten));
        List<Report> wanted = contents.reports().stream()
                .filter(report -> concerns(report.message(), messageId, correlationId))
                .toList();
        List<BrokerEvent> latest = latestEvents(wanted);
        long leftOut = wanted.stream().mapToLong(Report::count).sum() - latest.size();
        return new MessageTrace(messageId, correlationId, latest, copies, recording, contents.forgotten() + leftOut);
    }

    /** Returns the oldest events whose number is above the given one. */
    public List<BrokerEvent> after(long number, int maxCount) {
        return events.read(() -> kept.after(number, maxCount)).stream()
                .flatMap(report -> report.events().stream())
                .filter(event -> event.number() > number)
                .limit(maxCount)
                .toList();
    }

    @Override
    public void accept(Report report) {
        long before = kept.weight();
        kept.add(report);
        while (kept.weight() > maxWeight) {
            forgotten += kept.removeOldest().count();
        }
        events.memory().add(kept.weight() - before);
    }

    @Override
    public void reset() {
        events.memory().add(-kept.weight());
        kept = new ReportQueue();
        forgotten = 0;
    }

    /** Events can take far more heap than their reports, so the bound applies to them again. */
    private List<BrokerEvent> latestEvents(List<Report> reports) {
        List<BrokerEvent> latest = new ArrayList<>();
        long weight = 0;
        Report later = null;
        for (int r = reports.size() - 1; r >= 0 && weight <= maxWeight; r--) {
            List<BrokerEvent> reported = reports.get(r).events();
            for (int e = reported.size() - 1; e >= 0 && weight <= maxWeight; e--) {
                Report.Single made = new Report.Single(reported.get(e));
                weight += ReportQueue.weigh(made, later);
                later = made;
                if (weight <= maxWeight) {
                    latest.add(made.event());
                }
            }
        }
        Collections.reverse(latest);
        return latest;
    }

    private static boolean concerns(
            @Nullable ServiceBusMessage message, @Nullable String messageId, @Nullable String correlationId) {
        return message != null
                && (messageId == null || messageId.equals(message.messageId()))
                && (correlationId == null || correlationId.equals(message.correlationId()));
    }

    private record Contents(List<Report> reports, long forgotten) {}
}
