package io.pocketbus.bench.measure;

import java.util.function.LongConsumer;

/** Checks that messages arrive numbered 0, 1, 2 and so on. */
public final class Sequence implements LongConsumer {
    private long next;

    @Override
    public void accept(long number) {
        Tally.expect(next++, number, "the next message's number");
    }

    public long next() {
        return next;
    }
}
