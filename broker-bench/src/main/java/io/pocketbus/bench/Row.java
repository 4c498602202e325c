package io.pocketbus.bench;

import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param target the bound on the subject's figure divided by the best baseline's or, in a row without a baseline, on
 *     the figure itself
 */
record Row(String id, String title, Unit unit, @Nullable Double target, List<Side> sides) {
    enum Role {
        /** What the row is about. */
        SUBJECT,
        /** What the subject is compared with. */
        BASELINE
    }

    /** One figure of a row. */
    record Side(String name, Role role, Contender contender, WarmUp warmUp, Callable<Trial> setUp) {}

    /** How long a workload runs before it is measured: in a JVM that is cold, and in one that has been warmed up. */
    record WarmUp(Duration cold, Duration warm) {
        static WarmUp ofMillis(int cold, int warm) {
            return new WarmUp(Duration.ofMillis(cold), Duration.ofMillis(warm));
        }
    }

    /**
     * Rows that are printed as one table.
     *
     * @param sharesJvm whether a contender takes all rows in one JVM, and not each in its own
     */
    record Group(String id, String title, Duration roundLength, boolean sharesJvm, List<Row> rows) {}

    boolean hasBaseline() {
        return sides.stream().anyMatch(side -> side.role() == Role.BASELINE);
    }
}
