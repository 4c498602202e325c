package io.pocketbus.bench;

import static io.pocketbus.bench.contender.Contender.POCKETBUS;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Role;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.scale.BigJob;
import io.pocketbus.bench.scale.Stall;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The rows that show for how long a big job on one queue holds up another. */
final class StallRows {
    private static final double TARGET_NANOS = 5e6;
    private static final int MILLION = 1_000_000;
    private static final Duration WARM_UP = Duration.ofSeconds(1);

    private StallRows() {}

    static Group stalls() {
        return new Group(
                "stalls",
                "Longest round trip on another queue",
                Duration.ZERO,
                List.of(
                        row("expiry", "Messages expire on a receive", MILLION, BigJob.EXPIRY),
                        row("waiting", "Messages expire while a receiver waits", MILLION, BigJob.EXPIRY_WHILE_WAITING),
                        row("scheduled", "Scheduled messages fall due", MILLION, BigJob.ACTIVATION),
                        row("locks", "Message locks expire", MILLION, BigJob.LOCK_EXPIRY),
                        row("session-locks", "Session locks expire", 100_000, BigJob.SESSION_LOCK_EXPIRY),
                        row("duplicates", "Remembered ids run out", MILLION, BigJob.DUPLICATE_HISTORY),
                        row("purge", "Messages are purged", MILLION, BigJob.PURGE),
                        row("delete", "A full queue is deleted", MILLION, BigJob.DELETION),
                        row("update", "A queue with locks is updated", MILLION, BigJob.UPDATE),
                        row("forward", "Forwarding starts on a backlog", MILLION, BigJob.FORWARDING),
                        row("resubmit", "Dead letters are resubmitted", MILLION, BigJob.RESUBMISSION),
                        row("list-sessions", "Sessions are listed", 100_000, BigJob.SESSION_LISTING),
                        row("wide-batch", "Copies of one batch for 2,000 subscriptions", 200_000, BigJob.WIDE_BATCH),
                        row("inspect", "A whole queue is inspected", MILLION, BigJob.INSPECTION)));
    }

    private static Row row(String id, String title, int large, BigJob job) {
        int small = large / 10;
        return new Row(
                "stall-" + id,
                String.format(Locale.ROOT, "%s: %,d and %,d", title, small, large),
                Unit.NANOSECONDS,
                TARGET_NANOS,
                List.of(
                        new Side("Small", Role.LIMIT, POCKETBUS, WARM_UP, () -> new Stall(job, small)),
                        new Side("Large", Role.SUBJECT, POCKETBUS, WARM_UP, () -> new Stall(job, large))));
    }
}
