package io.pocketbus.bench;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Side;
import java.util.List;
import java.util.stream.Stream;

/** Every row, in the order of the tables. */
final class Catalogue {
    private Catalogue() {}

    static List<Group> groups() {
        return List.of(
                PeerRows.embedded(),
                PeerRows.wire(),
                PeerRows.durable(),
                OwnRows.tests(),
                OwnRows.scale(),
                OwnRows.protocols());
    }

    static Side side(String rowId, String name) {
        return rows().filter(row -> row.id().equals(rowId))
                .flatMap(row -> row.sides().stream())
                .filter(side -> side.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Stream<Row> rows() {
        return groups().stream().flatMap(group -> group.rows().stream());
    }
}
