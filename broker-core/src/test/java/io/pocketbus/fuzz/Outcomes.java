package io.pocketbus.fuzz;

import java.util.Map;
import java.util.TreeMap;

/** Counts how a target's inputs ended, which shows whether they get past its syntax. A fuzzing run prints it last. */
public final class Outcomes {
    private static final Map<String, Long> COUNTS = new TreeMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> take().forEach(Outcomes::print)));
    }

    private Outcomes() {}

    public static synchronized void note(String outcome) {
        COUNTS.merge(outcome, 1L, Long::sum);
    }

    /** Returns the counts, and starts again. */
    static synchronized Map<String, Long> take() {
        Map<String, Long> counts = new TreeMap<>(COUNTS);
        COUNTS.clear();
        return counts;
    }

    private static void print(String outcome, long count) {
        System.out.println("Outcome " + outcome + ": " + count);
    }
}
