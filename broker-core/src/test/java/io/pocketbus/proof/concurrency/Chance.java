package io.pocketbus.proof.concurrency;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The soak's choices. They have no seed, since the scheduling of its threads could not be replayed anyway. */
public final class Chance {
    private Chance() {}

    public static boolean oneIn(int odds) {
        return between(1, odds) == 1;
    }

    public static int between(int least, int most) {
        return ThreadLocalRandom.current().nextInt(least, most + 1);
    }

    public static <T> T oneOf(List<T> choices) {
        return choices.get(between(0, choices.size() - 1));
    }

    public static Duration millis(int least, int most) {
        return Duration.ofNanos(1000L * between(1000 * least, 1000 * most));
    }

    /** Pauses for a while, or until the thread is interrupted. */
    public static void pause(int leastMillis, int mostMillis) {
        LockSupport.parkNanos(millis(leastMillis, mostMillis).toNanos());
    }
}
