package io.pocketbus.bench;

import io.pocketbus.bench.features.Column;
import io.pocketbus.bench.features.Feature;
import io.pocketbus.bench.features.Interface;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The table of features by interface. A cell has the larger size's cost, and that divided by the smaller size's. */
final class Matrix {
    static final String ID = "features";
    static final Duration ROUND = Duration.ofMillis(50);

    private final List<Feature> features;
    private final List<Interface> interfaces;
    private final Map<Interface, Map<Feature, String>> cells = new EnumMap<>(Interface.class);

    Matrix(List<Feature> features, List<Interface> interfaces) {
        this.features = features;
        this.interfaces = interfaces;
    }

    /** Takes a column's answers, in the order in which it gave them. */
    void add(Column column, List<Double> figures) {
        Map<Feature, String> texts = new EnumMap<>(Feature.class);
        int first = 0;
        for (Feature feature : column.features()) {
            double small = medianOfEveryOther(figures, first, column.rounds());
            double large = medianOfEveryOther(figures, first + 1, column.rounds());
            texts.put(feature, Unit.NANOSECONDS.format(large) + String.format(Locale.ROOT, " (%.1fx)", large / small));
            first += 2 * column.rounds();
        }
        cells.put(column.through(), texts);
    }

    List<String> lines() {
        List<String> header = new ArrayList<>(List.of("Row", "Time for a message (against a tenth as many)"));
        interfaces.forEach(through -> header.add(through.title()));
        List<String> lines = new ArrayList<>(List.of(Table.header(header)));
        for (Feature feature : features) {
            List<String> line = new ArrayList<>(List.of("`" + feature.id() + "`", feature.title()));
            interfaces.forEach(
                    through -> line.add(cells.getOrDefault(through, Map.of()).getOrDefault(feature, Table.NOTHING)));
            lines.add(Table.join(line));
        }
        return lines;
    }

    private static double medianOfEveryOther(List<Double> figures, int first, int count) {
        return new Samples(IntStream.range(0, count)
                        .mapToObj(i -> figures.get(first + 2 * i))
                        .toList())
                .median();
    }
}
