package io.pocketbus.core.trace;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.runtime.Report;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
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

    /** Returns the oldest reports with an event above the number: enough for {@code maxCount} events, if there are. */
    List<Report> after(long number, int maxCount) {
        ArrayDeque<Report> later = new ArrayDeque<>();
        // From the back, since a reader who keeps up wants only the last few.
        for (Iterator<Report> older = reports.descendingIterator(); older.hasNext(); ) {
            Report report = older.next();
            if (report.lastNumber() <= number) {
                break;
            }
            if (report.count() > 0) {
                later.addFirst(report);
            }
            if (later.size() > maxCount) {
                later.removeLast();
            }
        }
        return List.copyOf(later);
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
        return report.weight() + Weights.ofStored(message);
    }
}
