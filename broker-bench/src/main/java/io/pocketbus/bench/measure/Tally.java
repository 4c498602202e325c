package io.pocketbus.bench.measure;

import java.util.function.LongConsumer;

/** A count and checksum of message numbers, which shows a loss or a repeat in whatever order they came. */
public final class Tally implements LongConsumer {
    private long count;
    private long checksum;

    @Override
    public void accept(long number) {
        long mixed = (number + 1) * 0x9E3779B97F4A7C15L;
        checksum += mixed ^ (mixed >>> 29);
        count++;
    }

    public long count() {
        return count;
    }

    public void add(Tally other) {
        count += other.count;
        checksum += other.checksum;
    }

    /** Fails unless this holds exactly the numbers that were sent. */
    public void mustMatch(Tally sent) {
        if (count != sent.count || checksum != sent.checksum) {
            throw new IllegalStateException(
                    "The " + count + " messages that arrived are not the " + sent.count + " that were sent.");
        }
    }

    /** Fails unless a single figure is as expected. */
    public static void expect(long expected, long actual, String what) {
        if (actual != expected) {
            throw new IllegalStateException("Expected " + what + " to be " + expected + ", but it was " + actual + ".");
        }
    }
}
