package io.pocketbus.bench;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.features.Column;
import io.pocketbus.bench.features.Feature;
import io.pocketbus.bench.features.Interface;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line. */
@Command(
        name = "broker-bench/run",
        sortOptions = false,
        footer = "A first argument of --no-build reuses the last build.",
        description = "Measures Pocketbus beside its peers and prints the ratios as Markdown.")
public final class Bench implements Callable<Integer> {
    private static final String LISTED = "  %-27s %s%n";

    @Parameters(paramLabel = "ROW", description = "Rows or groups to run (default: all).")
    List<String> selection = new ArrayList<>();

    @Option(names = "--list", description = "Name all groups and rows, and run nothing.")
    boolean list;

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Some of ${COMPLETION-CANDIDATES}.")
    List<Contender> contenders = List.of(Contender.values());

    @Option(
            names = "--through",
            split = ",",
            paramLabel = "NAME",
            description = "Columns of the features: some of ${COMPLETION-CANDIDATES}.")
    List<Interface> interfaces = List.of(Interface.values());

    @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds (default: ${DEFAULT-VALUE}).")
    int rounds = 5;

    @Option(names = "--round-ms", paramLabel = "MS", description = "Length of a round (default: the group's).")
    @Nullable
    Integer roundMillis;

    @Option(names = "--warm-up-ms", paramLabel = "MS", description = "Warm-up (default: what each contender needs).")
    @Nullable
    Integer warmUpMillis;

    @Option(
            names = "--jvm",
            paramLabel = "OPTION",
            description = "An option for the measured JVMs, such as a profiler.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    private boolean failed;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true);
    }

    @Override
    public Integer call() throws InterruptedException {
        checkArguments();
        PrintWriter out = spec.commandLine().getOut();
        if (list) {
            for (Group group : Catalogue.groups()) {
                out.println(group.id());
                group.rows().forEach(row -> out.printf(LISTED, row.id(), row.title()));
            }
            out.println(Matrix.ID);
            Stream.of(Feature.values()).forEach(feature -> out.printf(LISTED, feature.id(), feature.title()));
            return 0;
        }
        out.printf(
                "%s %s, %s on %s, %s processors. Median of %s rounds, +/- half their range.%n",
                System.getProperty("java.vm.name"),
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                rounds);
        for (Group group : Catalogue.groups()) {
            run(group, out);
        }
        runFeatures(out);
        return failed ? 1 : 0;
    }

    private void checkArguments() {
        for (String name : selection) {
            List<String> alone = List.of(name);
            List<Row> rows = Catalogue.groups().stream()
                    .flatMap(group -> rowsOf(group, alone).stream())
                    .toList();
            List<Feature> features = featuresOf(alone);
            check(
                    !rows.isEmpty() || !features.isEmpty(),
                    "There is no row or group '" + name + "'; --list names them.");
            check(
                    measuresSomething(rows, features),
                    "--only or --through leaves nothing of '" + name + "' to measure.");
        }
        check(rounds >= 1 && (roundMillis == null || roundMillis >= 1), "--rounds and --round-ms must be at least 1.");
        check(warmUpMillis == null || warmUpMillis >= 0, "--warm-up-ms must not be negative.");
        check(
                jvmOptions.stream().allMatch(option -> option.startsWith("-")),
                "--jvm needs an option, as in --jvm=-Xmx4g.");
    }

    private void check(boolean holds, String complaint) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), complaint);
        }
    }

    private boolean measuresSomething(List<Row> rows, List<Feature> features) {
        return rows.stream()
                        .flatMap(row -> row.sides().stream())
                        .anyMatch(side -> contenders.contains(side.contender()))
                || (contenders.contains(Contender.POCKETBUS)
                        && features.stream()
                                .anyMatch(feature -> interfaces.stream().anyMatch(feature::appliesTo)));
    }

    private void run(Group group, PrintWriter out) throws InterruptedException {
        List<Row> rows = rowsOf(group, selection);
        if (rows.isEmpty()) {
            return;
        }
        Table table = new Table(group);
        out.println();
        out.println(table.header());
        for (Row row : rows) {
            out.println(table.line(row, measure(row, orDefault(roundMillis, group.roundLength()))));
        }
    }

    private Map<String, Samples> measure(Row row, Duration roundLength) throws InterruptedException {
        Map<String, Samples> results = new HashMap<>();
        for (Side side : row.sides()) {
            if (!contenders.contains(side.contender())) {
                continue;
            }
            Duration warmUp = orDefault(warmUpMillis, side.warmUp());
            try {
                results.put(
                        side.name(),
                        new Measurement(row.id(), side.name(), warmUp, rounds, roundLength)
                                .fork(!row.hasPeers(), jvmOptions));
            } catch (IOException e) {
                fail(row.id(), side.name(), e);
            }
        }
        return results;
    }

    private void runFeatures(PrintWriter out) throws InterruptedException {
        List<Feature> features = featuresOf(selection);
        if (features.isEmpty() || !contenders.contains(Contender.POCKETBUS)) {
            return;
        }
        Matrix matrix = new Matrix(features, interfaces);
        for (Interface through : interfaces) {
            List<Feature> measured = features.stream()
                    .filter(feature -> feature.appliesTo(through))
                    .toList();
            if (measured.isEmpty()) {
                continue;
            }
            Column column = new Column(
                    through,
                    orDefault(warmUpMillis, through.warmUp()),
                    rounds,
                    orDefault(roundMillis, Matrix.ROUND),
                    measured);
            try {
                matrix.add(
                        column,
                        Measurement.figuresOf(Column.class, column.arguments(), column.answers(), true, jvmOptions));
            } catch (IOException e) {
                fail(Matrix.ID, through.title(), e);
            }
        }
        out.println();
        matrix.lines().forEach(out::println);
    }

    private static List<Row> rowsOf(Group group, List<String> names) {
        return group.rows().stream()
                .filter(row -> isSelected(names, group.id(), row.id()))
                .toList();
    }

    private static List<Feature> featuresOf(List<String> names) {
        return Stream.of(Feature.values())
                .filter(feature -> isSelected(names, Matrix.ID, feature.id()))
                .toList();
    }

    private static boolean isSelected(List<String> names, String group, String row) {
        return names.isEmpty() || names.contains(group) || names.contains(row);
    }

    private void fail(String row, String column, IOException cause) {
        spec.commandLine().getErr().println(row + ", " + column + " failed: " + cause.getMessage());
        failed = true;
    }

    private static Duration orDefault(@Nullable Integer millis, Duration fallback) {
        return millis == null ? fallback : Duration.ofMillis(millis);
    }
}
