package io.pocketbus.core.engine;

/**
 * How much more work may be done before the lock is given up. It is counted, not timed, so that the same calls always
 * give the same events in the same order. A unit is one event, or about as much work as one.
 */
final class Slice {
    /** The property is for the tests that make every job a large one. */
    private static final int SIZE = Math.max(1, Integer.getInteger("io.pocketbus.sliceSize", 1024));

    private long left;

    void begin() {
        left = SIZE;
    }

    /** Lets the present operation do everything at once. */
    void lift() {
        left = Long.MAX_VALUE;
    }

    void spend(int units) {
        left -= units;
    }

    boolean isSpent() {
        return left <= 0;
    }
}
