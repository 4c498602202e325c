package io.pocketbus.bench;

import java.util.List;

/** The figures of one side's rounds. */
record Samples(List<Double> figures) {
    Samples {
        figures = figures.stream().sorted().toList();
    }

    double median() {
        return (figures.get((figures.size() - 1) / 2) + figures.get(figures.size() / 2)) / 2;
    }

    /** Half the distance between the extremes, as a percentage of the median. */
    long spreadPercent() {
        return Math.round(50 * (figures.get(figures.size() - 1) - figures.get(0)) / Math.abs(median()));
    }
}
