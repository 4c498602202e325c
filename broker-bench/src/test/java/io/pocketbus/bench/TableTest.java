package io.pocketbus.bench;

import static org.assertj.core.api.Assertions.assertThat;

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
    void aRateIsComparedWithTheFasterPeer() {
        var results = Map.of("Pocketbus", of(2_200.0, 1_800.0, 2_000.0), "Artemis", of(100.0), "Classic", of(250.0));

        assertThat(line("sessions", results)).contains("| 2,000/s +/-10% |").endsWith("| 8x | >= 5x | yes |");
    }

    @Test
    void aSizeIsComparedWithTheLeanerPeer() {
        var results = Map.of("Pocketbus", of(150.0), "Artemis", of(900.0), "Classic", of(600.0));

        assertThat(line("heap", results)).endsWith("| 0.25x | <= 0.5x | yes |");
    }

    @Test
    void thereIsNoVerdictWithoutEveryPeer() {
        assertThat(line("heap", Map.of("Pocketbus", of(150.0), "Artemis", of(900.0))))
                .endsWith("| <= 0.5x | - |");
    }
}
