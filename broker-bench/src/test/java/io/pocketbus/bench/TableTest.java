package io.pocketbus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.bench.features.Column;
import io.pocketbus.bench.features.Feature;
import io.pocketbus.bench.features.Interface;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableTest {
    private static String line(String id, Map<String, Samples> results) {
        Row.Group group = PeerRows.embedded();
        Row row =
                group.rows().stream().filter(r -> r.id().equals(id)).findFirst().orElseThrow();
        return new Table(group).line(row, results);
    }

    private static Samples of(Double... figures) {
        return new Samples(List.of(figures));
    }

    @Test
    void aRateIsComparedWithTheFasterPeerAndNotWithTheBareQueue() {
        var results = Map.of(
                "Pocketbus",
                of(2_200.0, 1_800.0, 2_000.0),
                "Artemis",
                of(100.0),
                "Classic",
                of(250.0),
                "Bare queue",
                of(9e6));

        assertThat(line("round-trip", results)).contains("| 2,000/s +/-10% |").endsWith("| 8x | >= 10x | no |");
    }

    @Test
    void aSizeIsComparedWithTheLeanerPeer() {
        var results = Map.of("Pocketbus", of(150.0), "Artemis", of(900.0), "Classic", of(600.0));

        assertThat(line("heap", results)).endsWith("| 0.25x | <= 0.5x | yes |");
    }

    @Test
    void aFeatureShowsItsLargerSizeAndHowThatComparesWithTheSmaller() {
        List<Feature> features = List.of(Feature.PLAIN, Feature.DEFER);
        Matrix matrix = new Matrix(features, List.of(Interface.BLOCKING, Interface.WIRE));

        matrix.add(
                new Column(Interface.BLOCKING, Duration.ZERO, 2, Duration.ZERO, features),
                List.of(100.0, 200.0, 300.0, 400.0, 10.0, 30.0, 10.0, 30.0));

        assertThat(String.join("\n", matrix.lines()))
                .containsPattern("`feature-plain`.* 300 ns \\(1.5x\\) \\| - \\|")
                .containsPattern("`feature-defer`.* 30 ns \\(3.0x\\) \\| - \\|");
    }

    @Test
    void thereIsNoVerdictWithoutEveryPeer() {
        assertThat(line("heap", Map.of("Pocketbus", of(150.0), "Artemis", of(900.0))))
                .endsWith("| <= 0.5x | - |");
    }
}
