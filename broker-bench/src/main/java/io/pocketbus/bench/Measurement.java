package io.pocketbus.bench;

import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.bench.measure.Trial;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Warms up and measures one side of one row, in a JVM of its own. */
record Measurement(String row, String side, Duration warmUp, int rounds, Duration roundLength) {
    private static final List<String> HEAP = List.of("-Xms1g", "-Xmx6g", "-XX:+AlwaysPreTouch");
    /** With a large backlog the heap would grow, and touching the new pages would be timed as a pause of a second. */
    private static final List<String> FIXED_HEAP = List.of("-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch");

    private static final List<String> ALL_LIBRARIES = List.of("");

    Samples fork(boolean fixedHeap, List<String> jvmOptions) throws IOException, InterruptedException {
        String[] arguments = {row, side, warmUp.toString(), Integer.toString(rounds), roundLength.toString()};
        return new Samples(figuresOf(Measurement.class, arguments, rounds, fixedHeap, jvmOptions));
    }

    /** Runs a main class in a JVM of its own, and returns so many of its answers. */
    static List<Double> figuresOf(
            Class<?> main, String[] arguments, int count, boolean fixedHeap, List<String> jvmOptions)
            throws IOException, InterruptedException {
        List<String> options = new ArrayList<>(fixedHeap ? FIXED_HEAP : HEAP);
        options.addAll(jvmOptions);
        try (Jvm jvm = new Jvm(options, ALL_LIBRARIES, main.getName(), arguments)) {
            List<Double> figures = new ArrayList<>();
            while (figures.size() < count) {
                figures.add(Double.valueOf(jvm.nextAnswer()));
            }
            jvm.awaitExit();
            return figures;
        }
    }

    public static void main(String[] arguments) throws Exception {
        Jvm.exitOnFailure();
        new Measurement(
                        arguments[0],
                        arguments[1],
                        Duration.parse(arguments[2]),
                        Integer.parseInt(arguments[3]),
                        Duration.parse(arguments[4]))
                .run();
        System.exit(0);
    }

    private void run() throws Exception {
        Trial trial = Catalogue.side(row, side).setUp().call();
        long warm = System.nanoTime() + warmUp.toNanos();
        while (System.nanoTime() - warm < 0) {
            trial.round(roundLength);
        }
        for (int i = 0; i < rounds; i++) {
            Jvm.answer(trial.round(roundLength));
        }
    }
}
