package io.pocketbus.bench.features;

import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Measures features through one interface, in one JVM. For each feature and round it answers with the cost at the
 * smaller size and then at ten times that.
 */
public record Column(Interface through, Duration warmUp, int rounds, Duration roundLength, List<Feature> features) {
    private static final int GROWTH = 10;

    /** What {@link #main} makes the same column of. */
    public String[] arguments() {
        return Stream.concat(Stream.of(through, warmUp, rounds, roundLength), features.stream())
                .map(Object::toString)
                .toArray(String[]::new);
    }

    public int answers() {
        return 2 * rounds * features.size();
    }

    public static void main(String[] arguments) throws Exception {
        Jvm.exitOnFailure();
        new Column(
                        Interface.valueOf(arguments[0]),
                        Duration.parse(arguments[1]),
                        Integer.parseInt(arguments[2]),
                        Duration.parse(arguments[3]),
                        Stream.of(arguments).skip(4).map(Feature::valueOf).toList())
                .run();
        System.exit(0);
    }

    private void run() throws Exception {
        // All features warm up before any is measured, so that the first and the last meet the same compiled code.
        long warm = System.nanoTime() + warmUp.toNanos();
        while (System.nanoTime() - warm < 0) {
            for (Feature feature : features) {
                try (Cell cell = new Cell(feature, through)) {
                    cell.cost(feature.messages(through)).round(roundLength);
                }
            }
        }
        for (Feature feature : features) {
            measure(feature);
        }
    }

    private void measure(Feature feature) throws Exception {
        try (Cell cell = new Cell(feature, through)) {
            Trial small = cell.cost(feature.messages(through));
            Trial large = cell.cost(GROWTH * feature.messages(through));
            // Opens the connection and the sender's link.
            small.round(Duration.ZERO);
            for (int i = 0; i < rounds; i++) {
                Jvm.answer(small.round(roundLength));
                Jvm.answer(large.round(roundLength));
            }
        }
    }
}
