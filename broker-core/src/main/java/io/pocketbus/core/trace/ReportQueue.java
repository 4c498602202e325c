package io.pocketbus.core.trace;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.engine.Events;
import io.pocketbus.core.engine.Report;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports in order, with the heap that they keep alive. Not thread-safe. */
final class ReportQueue {
    private final ArrayDeque<Report> reports = new ArrayDeque<>();
    private long weight;

    long weight() {
        return weight;
    }

    boolean isEmpty() {
        return reports.isEmpty();
    }

    /** Returns a copy, at the price of one array copy. */
    List<Report> toList() {
        return Arrays.asList(reports.toArray(new Report[0]));
    }

    void add(Report report) {
        weight += weigh(report, reports.peekLast());
        reports.add(report);
    }

    Report removeOldest() {
        Report oldest = reports.remove();
        weight -= weigh(oldest, reports.peekFirst());
        return oldest;
    }

    /** A run of reports of one message, as a fan-out makes, pays for the message once. */
    @SuppressWarnings("ReferenceEquality")
    static long weigh(Report report, @Nullable Report neighbour) {
        ServiceBusMessage message = report.message();
        if (message == null || (neighbour != null && neighbour.message() == message)) {
            return report.weight();
        }
        return report.weight() + Events.weigh(message);
    }
}
