package io.pocketbus.bench;

import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.bench.measure.Resources;
import io.pocketbus.bench.measure.Trial;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Warms up and measures one side of one row. */
record Measurement(String row, String side, Duration warmUp, int rounds, Duration roundLength) {
    private static final List<String> HEAP = List.of("-Xms1g", "-Xmx6g", "-XX:+AlwaysPreTouch");
    private static final List<String> ALL_LIBRARIES = List.of("");

    /** Starts a JVM that takes the measurements in turn, and answers with each round's figure. */
    static Jvm fork(List<Measurement> measurements, List<String> jvmOptions) throws IOException {
        List<String> options = new ArrayList<>(HEAP);
        options.addAll(jvmOptions);
        String[] arguments = measurements.stream().map(Measurement::toArgument).toArray(String[]::new);
        return new Jvm(options, ALL_LIBRARIES, Measurement.class.getName(), arguments);
    }

    Samples readFrom(Jvm jvm) throws IOException {
        List<Double> figures = new ArrayList<>();
        while (figures.size() < rounds) {
            figures.add(Double.valueOf(jvm.nextAnswer()));
        }
        return new Samples(figures);
    }

    public static void main(String[] arguments) throws Exception {
        Jvm.exitOnFailure();
        for (String argument : arguments) {
            String[] fields = argument.split(",", -1);
            new Measurement(
                            fields[0],
                            fields[1],
                            Duration.parse(fields[2]),
                            Integer.parseInt(fields[3]),
                            Duration.parse(fields[4]))
                    .run();
        }
        System.exit(0);
    }

    private String toArgument() {
        return row + "," + side + "," + warmUp + "," + rounds + "," + roundLength;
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
        Resources.closeAll();
    }
}
