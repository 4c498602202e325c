package io.pocketbus.bench;

import io.pocketbus.bench.Row.Role;
import io.pocketbus.bench.Row.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** Writes a group's results as Markdown, a line at a time. */
final class Table {
    private static final String NOTHING = "-";

    private final String title;
    private final List<String> columns;

    Table(Row.Group group) {
        title = group.title();
        columns = group.rows().stream()
                .flatMap(row -> row.sides().stream())
                .map(Side::name)
                .distinct()
                .toList();
    }

    String header() {
        List<String> cells = new ArrayList<>(List.of("Row", title));
        cells.addAll(columns);
        cells.addAll(List.of("Ratio", "Target", "Met"));
        return join(cells) + "\n" + join(Collections.nCopies(cells.size(), "---"));
    }

    /** Shows a side that was not measured as a dash, and gives no verdict unless every baseline was. */
    String line(Row row, Map<String, Samples> results) {
        List<String> cells = new ArrayList<>(List.of("`" + row.id() + "`", row.title()));
        for (String column : columns) {
            Samples samples = results.get(column);
            cells.add(
                    samples == null
                            ? NOTHING
                            : row.unit().format(samples.median()) + " +/-" + samples.spreadPercent() + "%");
        }
        OptionalDouble score = score(row, results);
        cells.add(score.isPresent() && row.hasBaseline() ? format(row, score.getAsDouble()) : NOTHING);
        Double target = row.target();
        if (target == null) {
            cells.addAll(List.of(NOTHING, NOTHING));
            return join(cells);
        }
        cells.add((row.unit().moreIsBetter() ? ">= " : "<= ") + format(row, target));
        boolean complete = row.sides().stream().allMatch(side -> results.containsKey(side.name()));
        cells.add(complete ? verdict(row.unit(), score.orElseThrow(), target) : NOTHING);
        return join(cells);
    }

    private static String verdict(Unit unit, double score, double target) {
        return (unit.moreIsBetter() ? score >= target : score <= target) ? "yes" : "no";
    }

    private static OptionalDouble score(Row row, Map<String, Samples> results) {
        OptionalDouble subject = medians(row, Role.SUBJECT, results).findFirst();
        if (subject.isEmpty() || !row.hasBaseline()) {
            return subject;
        }
        DoubleStream baselines = medians(row, Role.BASELINE, results);
        OptionalDouble best = row.unit().moreIsBetter() ? baselines.max() : baselines.min();
        return best.stream().map(baseline -> subject.getAsDouble() / baseline).findFirst();
    }

    private static DoubleStream medians(Row row, Role role, Map<String, Samples> results) {
        return row.sides().stream()
                .filter(side -> side.role() == role)
                .map(side -> results.get(side.name()))
                .filter(samples -> samples != null)
                .mapToDouble(Samples::median);
    }

    private static String format(Row row, double score) {
        return row.hasBaseline() ? Unit.threeDigits(score) + "x" : row.unit().format(score);
    }

    private static String join(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |";
    }
}
