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
        BASELINE,
        /** Shown for scale only. */
        LIMIT
    }

    /** One figure of a row, measured in a JVM of its own. */
    record Side(String name, Role role, Contender contender, Duration warmUp, Callable<Trial> setUp) {}

    /** Rows that are printed as one table, and that have the same sides in the same order. */
    record Group(String id, String title, Duration roundLength, List<Row> rows) {}

    boolean hasPeers() {
        return sides.stream().anyMatch(side -> side.contender() != Contender.POCKETBUS);
    }

    boolean hasBaseline() {
        return sides.stream().anyMatch(side -> side.role() == Role.BASELINE);
    }
}
