package io.pocketbus.bench;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Role;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.contender.Durable;
import io.pocketbus.bench.workload.OnDisk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The rows that compare Pocketbus's storage with that of other brokers. */
final class DurableRows {
    private static final Duration BRIEF = Duration.ofMillis(10);

    private DurableRows() {}

    static Group durable() {
        List<Side> withBareFile = new ArrayList<>(rates(Durable.ONE_THREAD));
        withBareFile.add(new Side("Two bare syncs", Role.LIMIT, Contender.BARE, BRIEF, OnDisk::bareSyncs));
        return new Group(
                "durable",
                "With storage",
                Duration.ofSeconds(1),
                List.of(
                        new Row("durable-round-trip", "Round trip on one thread", Unit.PER_SECOND, 1.3, withBareFile),
                        new Row(
                                "durable-eight-eight",
                                "Eight producers, eight consumers",
                                Unit.PER_SECOND,
                                3.0,
                                rates(Durable.MANY_THREADS)),
                        new Row("durable-batches", "Batches of 100", Unit.PER_SECOND, 5.0, rates(Durable.BATCHES)),
                        new Row(
                                "durable-reopen",
                                "Reopen a million messages, settle the first",
                                Unit.NANOSECONDS,
                                1 / 3.0,
                                PeerRows.sides(PeerRows.BROKERS, c -> BRIEF, OnDisk::reopening)),
                        syncs("syncs-round-trip", "Syncs for a message, one thread", Durable.ONE_THREAD),
                        syncs("syncs-eight-eight", "Syncs for a message, eight and eight", Durable.MANY_THREADS),
                        syncs("syncs-batches", "Syncs for a message, batches", Durable.BATCHES)));
    }

    private static List<Side> rates(Durable use) {
        return PeerRows.sides(
                PeerRows.BROKERS, Contender::warmUp, c -> OnDisk.of(use, c).rate());
    }

    private static Row syncs(String id, String title, Durable use) {
        return new Row(
                id,
                title,
                Unit.COUNT,
                null,
                PeerRows.sides(
                        PeerRows.BROKERS, c -> BRIEF, c -> OnDisk.of(use, c).syncsPerMessage()));
    }
}
