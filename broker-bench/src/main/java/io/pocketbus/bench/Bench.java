package io.pocketbus.bench;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.measure.Jvm;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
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

    @Parameters(paramLabel = "ROW", description = "Rows or groups to run (default: all).")
    List<String> selection = new ArrayList<>();

    @Option(names = "--list", description = "Name all groups and rows, and run nothing.")
    boolean list;

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Some of ${COMPLETION-CANDIDATES}.")
    List<Contender> contenders = List.of(Contender.values());

    @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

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
                group.rows().forEach(row -> out.printf("  %-22s %s%n", row.id(), row.title()));
            }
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
        return failed ? 1 : 0;
    }

    private void checkArguments() {
        for (String name : selection) {
            List<String> alone = List.of(name);
            List<Row> rows = Catalogue.groups().stream()
                    .flatMap(group -> rowsOf(group, alone).stream())
                    .toList();
            check(!rows.isEmpty(), "There is no row or group '" + name + "'; --list names them.");
            check(
                    rows.stream()
                            .flatMap(row -> row.sides().stream())
                            .anyMatch(side -> contenders.contains(side.contender())),
                    "--only leaves nothing of '" + name + "' to measure.");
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

    private void run(Group group, PrintWriter out) throws InterruptedException {
        List<Row> rows = rowsOf(group, selection);
        if (rows.isEmpty()) {
            return;
        }
        Table table = new Table(group);
        out.println();
        out.println(table.header());
        for (List<Row> together :
                group.sharesJvm() ? List.of(rows) : rows.stream().map(List::of).toList()) {
            Map<String, Map<String, Samples>> results = new HashMap<>();
            together.forEach(row -> results.put(row.id(), new HashMap<>()));
            for (Contender contender : contenders) {
                measure(plan(together, contender, orDefault(roundMillis, group.roundLength())), results);
            }
            together.forEach(row -> out.println(table.line(row, results.getOrDefault(row.id(), Map.of()))));
        }
    }

    /** Returns what one JVM is to measure. */
    private List<Measurement> plan(List<Row> rows, Contender contender, Duration roundLength) {
        List<Measurement> plan = new ArrayList<>();
        boolean warm = false;
        for (Row row : rows) {
            for (Side side : row.sides()) {
                if (side.contender() == contender) {
                    Duration warmUp =
                            warm ? side.warmUp().warm() : side.warmUp().cold();
                    plan.add(new Measurement(
                            row.id(), side.name(), orDefault(warmUpMillis, warmUp), rounds, roundLength));
                    warm |= !warmUp.isZero();
                }
            }
        }
        return plan;
    }

    private void measure(List<Measurement> plan, Map<String, Map<String, Samples>> results)
            throws InterruptedException {
        if (plan.isEmpty()) {
            return;
        }
        Measurement current = plan.get(0);
        try (Jvm jvm = Measurement.fork(plan, jvmOptions)) {
            for (Measurement measurement : plan) {
                current = measurement;
                Samples samples = current.readFrom(jvm);
                Objects.requireNonNull(results.get(current.row())).put(current.side(), samples);
                spec.commandLine()
                        .getErr()
                        .printf(
                                "%tT %s, %s: %.3g%n",
                                LocalTime.now(ZoneOffset.UTC), current.row(), current.side(), samples.median());
            }
            jvm.awaitExit();
        } catch (IOException e) {
            spec.commandLine().getErr().println(current.row() + ", " + current.side() + " failed: " + e.getMessage());
            failed = true;
        }
    }

    private static List<Row> rowsOf(Group group, List<String> names) {
        return group.rows().stream()
                .filter(row -> names.isEmpty() || names.contains(group.id()) || names.contains(row.id()))
                .toList();
    }

    private static Duration orDefault(@Nullable Integer millis, Duration fallback) {
        return millis == null ? fallback : Duration.ofMillis(millis);
    }
}
