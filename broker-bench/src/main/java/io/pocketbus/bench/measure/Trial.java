package io.pocketbus.bench.measure;

import java.time.Duration;

/** A workload that is set up and ready to be measured. */
@FunctionalInterface
public interface Trial {
    /**
     * Works for about the given time and returns one figure.
     *
     * @throws IllegalStateException if what arrived is not what was sent
     */
    double round(Duration length) throws Exception;

    /** Turns nanoseconds for an item into items in a second. */
    default Trial asRate() {
        return length -> 1e9 / round(length);
    }

    /** Shares the figure out among the parts of an item. */
    default Trial dividedBy(double parts) {
        return length -> round(length) / parts;
    }

    /** Repeats a step, and gives the items handled in a second. */
    static Trial rateOf(Step step) {
        return costOf(step).asRate();
    }

    /** Repeats a step, and gives the nanoseconds spent on an item. */
    static Trial costOf(Step step) {
        return costOf(() -> {}, step);
    }

    /** Like {@link #costOf(Step)}, with untimed work before each step. */
    static Trial costOf(Runnable preparation, Step step) {
        return length -> {
            long end = System.nanoTime() + length.toNanos();
            long items = 0;
            long nanos = 0;
            do {
                preparation.run();
                long start = System.nanoTime();
                items += step.run();
                nanos += System.nanoTime() - start;
            } while (System.nanoTime() - end < 0);
            return (double) nanos / items;
        };
    }

    /** A piece of work that takes far longer than reading the clock. */
    @FunctionalInterface
    interface Step {
        /** Returns how many items it handled. */
        int run() throws Exception;
    }
}
