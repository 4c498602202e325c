package io.pocketbus.explorer.live;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** How many messages arrived and left in each second of the last minute, on the namespace's clock. */
public final class Activity {
    static final int SECONDS = 60;

    private final int[] arrived = new int[SECONDS];
    private final int[] left = new int[SECONDS];
    private long latestSecond;

    /** The counts of a minute, oldest second first. */
    public record Minute(List<Integer> arrived, List<Integer> left) {}

    void arrived(Instant time) {
        arrived[slotAt(time)]++;
    }

    void left(Instant time) {
        left[slotAt(time)]++;
    }

    boolean isIdleAt(Instant now) {
        return now.getEpochSecond() - latestSecond >= SECONDS;
    }

    Minute minuteUntil(Instant now) {
        int oldest = slotAt(now) + 1;
        return new Minute(startingAt(oldest, arrived), startingAt(oldest, left));
    }

    /** Returns the slot of a second, having cleared those of the seconds that have passed since the last. */
    private int slotAt(Instant time) {
        long second = time.getEpochSecond();
        for (long passed = Math.max(latestSecond + 1, second - SECONDS + 1); passed <= second; passed++) {
            arrived[Math.floorMod(passed, SECONDS)] = 0;
            left[Math.floorMod(passed, SECONDS)] = 0;
        }
        latestSecond = Math.max(latestSecond, second);
        return Math.floorMod(second, SECONDS);
    }

    private static List<Integer> startingAt(int oldest, int[] counts) {
        return IntStream.range(0, SECONDS)
                .mapToObj(i -> counts[(oldest + i) % SECONDS])
                .toList();
    }
}
