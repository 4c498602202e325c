package io.pocketbus.bench;

import static io.pocketbus.bench.contender.Contender.POCKETBUS;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Role;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Filter;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.bench.scale.Draining;
import io.pocketbus.bench.scale.Holdings;
import io.pocketbus.bench.scale.MassExpiry;
import io.pocketbus.bench.scale.Shapes;
import io.pocketbus.bench.workload.ExtensionCost;
import io.pocketbus.bench.workload.OneThread;
import io.pocketbus.bench.workload.Pipelines;
import io.pocketbus.bench.workload.SdkTests;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The rows that compare Pocketbus with itself. */
final class OwnRows {
    private static final Duration WARM_UP = Duration.ofMillis(1_500);
    private static final Duration ROUND = Duration.ofMillis(200);
    private static final int TOPIC_BURST = 20;

    private OwnRows() {}

    @FunctionalInterface
    private interface Sized {
        Trial setUp(int size) throws Exception;
    }

    static Group interfaces() {
        return new Group(
                "interfaces",
                "Variant against baseline",
                ROUND,
                List.of(
                        variant(
                                "processor",
                                "Processor against a receive loop",
                                0.5,
                                Draining.LOOP::rate,
                                Draining.PROCESSOR::rate),
                        variant(
                                "async",
                                "Asynchronous calls against a receive loop",
                                null,
                                Draining.LOOP::rate,
                                Draining.ASYNCHRONOUS::rate),
                        variant(
                                "iterator",
                                "Iterator against a receive loop",
                                null,
                                Draining.LOOP::rate,
                                Draining.ITERATOR::rate),
                        variant(
                                "trace",
                                "Round trip with the trace on against off",
                                null,
                                () -> traced(false),
                                () -> traced(true)),
                        variant(
                                "busy-queues",
                                "Four busy queues against one",
                                1.0,
                                () -> Pipelines.onQueues(broker(), 1, 1),
                                () -> Pipelines.onQueues(broker(), 4, 1))));
    }

    static Group testKit() {
        Side cost = new Side("Added time", Role.SUBJECT, POCKETBUS, Duration.ofSeconds(10), ExtensionCost::new);
        double target = (double) Duration.ofMillis(1).toNanos();
        Row row = new Row("extension", "A warm test with one queue", Unit.NANOSECONDS, target, List.of(cost));
        return new Group("test-kit", "JUnit extension", Duration.ofMillis(600), List.of(row));
    }

    static Group sdkTests() {
        return new Group(
                "sdk-tests",
                "A warm test on Microsoft's SDK",
                Duration.ofSeconds(1),
                List.of(
                        sdkTest("sdk-lock-expiry", "Ten locks expire", "lockExpiry"),
                        sdkTest("sdk-renewal", "A handler of 90 seconds has its lock renewed", "renewal"),
                        sdkTest("sdk-back-off", "A send meets a busy server twice", "backOff"),
                        sdkTest("sdk-sessions", "Three sessions follow each other", "sessions")));
    }

    private static Row sdkTest(String id, String title, String test) {
        Side whole = new Side("Median time", Role.SUBJECT, POCKETBUS, Duration.ofSeconds(10), () -> new SdkTests(test));
        return new Row(
                id, title, Unit.NANOSECONDS, (double) Duration.ofMillis(50).toNanos(), List.of(whole));
    }

    static Group scale() {
        return new Group(
                "scale",
                "Cost of an item, small against large",
                ROUND,
                List.of(
                        growth(
                                "many-correlation",
                                "Send among correlation filters",
                                20,
                                2_000,
                                2,
                                Shapes::correlationFilters),
                        growth("many-sessions", "Next session among sessions", 1_000, 100_000, 3, Holdings::sessions),
                        growth(
                                "many-scheduled",
                                "Schedule and deliver among scheduled",
                                1_000,
                                1_000_000,
                                3,
                                Holdings::scheduled),
                        growth(
                                "many-cancelled",
                                "Schedule and cancel among scheduled",
                                1_000,
                                1_000_000,
                                3,
                                Holdings::cancellations),
                        growth(
                                "many-ids",
                                "Duplicate check among remembered ids",
                                1_000,
                                1_000_000,
                                3,
                                Holdings::rememberedIds),
                        growth("backlog", "Round trip behind a backlog", 1_000, 10_000, 2, OwnRows::backlog),
                        growth("deep-backlog", "Round trip behind a backlog", 100_000, 1_000_000, 2, OwnRows::backlog),
                        growth("peek", "Message peeked in a backlog", 100_000, 1_000_000, 2, Holdings::peeking),
                        growth("deferred", "Defer and fetch among deferred", 10_000, 100_000, 2, Holdings::deferred),
                        growth(
                                "waiting",
                                "Hand-over among waiting receivers",
                                100,
                                1_000,
                                2,
                                Holdings::waitingReceivers),
                        growth("empty-body", "Round trip, by bytes of body", 0, 256, 2, Shapes::body),
                        growth(
                                "large-body",
                                "Kilobyte of body, by bytes",
                                25_600,
                                256_000,
                                2,
                                n -> Shapes.body(n).dividedBy(n / 1e3)),
                        growth(
                                "properties",
                                "Property among properties",
                                5,
                                50,
                                2,
                                n -> Shapes.properties(n).dividedBy(n)),
                        growth(
                                "transaction",
                                "Message in a transaction",
                                5,
                                50,
                                2,
                                n -> Shapes.transactions(n).dividedBy(n)),
                        growth("entities", "Create, use and delete among queues", 1_000, 10_000, 2, Shapes::entities),
                        growth("wide-fan-out", "Copy among subscriptions", 200, 2_000, 2, OwnRows::copies),
                        growth("many-sql", "Filter among SQL filters", 200, 2_000, 2, OwnRows::sqlFilters),
                        growth("expiry", "Message in a mass expiry", 30_000, 300_000, 2, n -> new MassExpiry(n).cost()),
                        growth("lock-expiry", "Lock in a mass expiry", 10_000, 100_000, 2, MassExpiry::ofLocks)));
    }

    private static Broker broker() {
        return new PocketbusBroker(Pocketbus.create());
    }

    private static Trial traced(boolean trace) throws Exception {
        return Trial.rateOf(OneThread.roundTrips(
                new PocketbusBroker(Pocketbus.builder().trace(trace).build()), 0));
    }

    private static Trial backlog(int size) throws Exception {
        return Trial.costOf(OneThread.roundTrips(broker(), size));
    }

    private static Trial copies(int subscriptions) throws Exception {
        return Trial.costOf(OneThread.publishing(broker(), subscriptions, i -> new Filter.All(), TOPIC_BURST))
                .dividedBy(subscriptions);
    }

    private static Trial sqlFilters(int count) throws Exception {
        return Trial.costOf(OneThread.publishing(
                        broker(), count, i -> new Filter.Opaque(new Filter.Books(i, i + 1)), TOPIC_BURST))
                .dividedBy(count);
    }

    private static Row variant(
            String id, String title, @Nullable Double target, Callable<Trial> baseline, Callable<Trial> variant) {
        return new Row(
                id,
                title,
                Unit.PER_SECOND,
                target,
                List.of(side("Baseline", Role.BASELINE, baseline), side("Variant", Role.SUBJECT, variant)));
    }

    private static Row growth(String id, String item, int small, int large, double target, Sized workload) {
        return new Row(
                id,
                String.format(Locale.ROOT, "%s: %,d and %,d", item, small, large),
                Unit.NANOSECONDS,
                target,
                List.of(
                        side("Small", Role.BASELINE, () -> workload.setUp(small)),
                        side("Large", Role.SUBJECT, () -> workload.setUp(large))));
    }

    private static Side side(String name, Role role, Callable<Trial> setUp) {
        return new Side(name, role, POCKETBUS, WARM_UP, setUp);
    }
}
