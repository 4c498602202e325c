package io.pocketbus.bench;

import static io.pocketbus.bench.contender.Contender.POCKETBUS;

import io.pocketbus.TransportType;
import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Role;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.Row.WarmUp;
import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Durable;
import io.pocketbus.bench.contender.Filter;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.measure.Resources;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.bench.scale.Holdings;
import io.pocketbus.bench.scale.MassExpiry;
import io.pocketbus.bench.scale.Processors;
import io.pocketbus.bench.scale.Protocols;
import io.pocketbus.bench.scale.Shapes;
import io.pocketbus.bench.workload.JUnitRun;
import io.pocketbus.bench.workload.OneThread;
import io.pocketbus.bench.workload.SdkTests;
import io.pocketbus.bench.workload.SpringTests;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The rows that have no peer: the time of a test, and how a cost grows. */
final class OwnRows {
    private static final int TOPIC_BURST = 20;

    /** An item may cost this much more at the large size, since that does not fit the processor's caches. */
    private static final double GROWTH = 3;

    private OwnRows() {}

    @FunctionalInterface
    private interface Sized {
        Trial setUp(int size) throws Exception;
    }

    static Group tests() {
        return new Group(
                "tests",
                "A warm test",
                Duration.ofMillis(300),
                true,
                List.of(
                        test(
                                "sdk-test",
                                "Send and receive through Microsoft's SDK",
                                20,
                                SdkTests.class,
                                "sendAndReceive"),
                        test("sdk-lock-expiry", "Ten locks expire", 50, SdkTests.class, "lockExpiry"),
                        test("sdk-renewal", "A handler of 90 seconds", 50, SdkTests.class, "renewal"),
                        test("sdk-back-off", "A send meets a busy server twice", 50, SdkTests.class, "backOff"),
                        test("sdk-sessions", "Three sessions follow each other", 50, SdkTests.class, "sessions"),
                        test("spring-test", "In a cached Spring context", 10, SpringTests.class, "sendAndReceive")));
    }

    static Group scale() {
        return new Group(
                "scale",
                "Cost of an item in process",
                Duration.ofMillis(80),
                true,
                List.of(
                        growth("backlog", "Round trip behind a backlog", 1_000, 1_000_000, OwnRows::backlog),
                        growth("peek", "Message peeked in a backlog", 1_000, 100_000, Holdings::peeking),
                        growth("deferred", "Defer and fetch among deferred", 1_000, 100_000, Holdings::deferred),
                        growth("many-sessions", "Next session among sessions", 1_000, 100_000, Holdings::sessions),
                        growth("many-scheduled", "Delivery among scheduled", 1_000, 100_000, Holdings::scheduled),
                        growth("many-ids", "Duplicate check among ids", 1_000, 100_000, Holdings::rememberedIds),
                        growth("waiting", "Hand-over among waiting receivers", 10, 1_000, Holdings::waitingReceivers),
                        growth(
                                "large-body",
                                "Kilobyte of body",
                                2,
                                250,
                                n -> Shapes.body(1_000 * n).dividedBy(n)),
                        growth(
                                "properties",
                                "Property among properties",
                                5,
                                50,
                                n -> Shapes.properties(n).dividedBy(n)),
                        growth(
                                "transaction",
                                "Message in a transaction",
                                5,
                                50,
                                n -> Shapes.transactions(n).dividedBy(n)),
                        growth("entities", "Create, use and delete among queues", 100, 10_000, Shapes::entities),
                        growth("wide-fan-out", "Copy among subscriptions", 20, 2_000, OwnRows::copies),
                        growth(
                                "many-correlation",
                                "Send among correlation filters",
                                20,
                                2_000,
                                Shapes::correlationFilters),
                        growth("many-sql", "Filter among SQL filters", 200, 2_000, OwnRows::sqlFilters),
                        growth("expiry", "Message in a mass expiry", 10_000, 100_000, n -> new MassExpiry(n).cost()),
                        growth("lock-expiry", "Lock in a mass expiry", 10_000, 100_000, MassExpiry::ofLocks),
                        growth("session-processor", "Session in a processor", 500, 50_000, Processors::sessions),
                        growth("retry", "Retry among waiting messages", 100, 10_000, Processors::retries),
                        growth("stored-backlog", "Stored batch behind a backlog", 1_000, 200_000, OwnRows::stored)));
    }

    static Group protocols() {
        return new Group(
                "protocols",
                "Cost of an item over loopback",
                Duration.ofMillis(150),
                true,
                List.of(
                        growth("tls", "Kilobyte under TLS", 25, 250, n -> kilobytes(TransportType.AMQP, n)),
                        growth(
                                "websocket",
                                "Kilobyte in a WebSocket",
                                25,
                                250,
                                n -> kilobytes(TransportType.AMQP_OVER_WEBSOCKET, n)),
                        growth(
                                "prefetch",
                                "Message of a new prefetching receiver",
                                10,
                                1_000,
                                n -> new Protocols().prefetching(n)),
                        growth(
                                "http",
                                "Kilobyte over HTTP",
                                25,
                                250,
                                n -> new Protocols().httpRoundTrip(1_000 * n).dividedBy(n)),
                        growth("http-batch", "Message in an HTTP batch", 100, 2_000, n -> new Protocols().httpBatch(n)),
                        growth(
                                "jms-selector",
                                "Selected behind a backlog",
                                100,
                                100_000,
                                n -> new Protocols().jmsSelector(n)),
                        growth("jms-browser", "Message browsed", 500, 20_000, n -> new Protocols().jmsBrowser(n)),
                        growth(
                                "explorer-page",
                                "Last page of a backlog",
                                100,
                                100_000,
                                n -> new Protocols().explorerPage(n)),
                        growth(
                                "explorer-search",
                                "Message searched",
                                5_000,
                                100_000,
                                n -> new Protocols().explorerSearch(n)),
                        growth(
                                "explorer-entities",
                                "Queue listed",
                                50,
                                1_000,
                                n -> new Protocols().explorerEntities(n))));
    }

    private static Broker broker() {
        return new PocketbusBroker(Resources.closeAfterRow(Pocketbus.create()));
    }

    private static Trial backlog(int size) throws Exception {
        return Trial.costOf(OneThread.roundTrips(broker(), size));
    }

    private static Trial stored(int backlog) throws Exception {
        Broker broker = Durable.BATCHES.start(POCKETBUS, Resources.directory());
        Resources.closeAfterRow(broker::stop);
        return Trial.costOf(OneThread.batches(broker.queue("orders", false), backlog));
    }

    private static Trial kilobytes(TransportType transport, int count) {
        return new Protocols().sdkRoundTrip(transport, 1_000 * count).dividedBy(count);
    }

    private static Trial copies(int subscriptions) throws Exception {
        return Trial.costOf(OneThread.publishing(broker(), subscriptions, i -> new Filter.All(), TOPIC_BURST))
                .dividedBy(subscriptions);
    }

    private static Trial sqlFilters(int count) throws Exception {
        return Trial.costOf(OneThread.publishing(broker(), count, i -> new Filter.Books(i, i + 1), TOPIC_BURST))
                .dividedBy(count);
    }

    private static Row test(String id, String title, int targetMillis, Class<?> tests, String method) {
        WarmUp warmUp = WarmUp.ofMillis(8_000, tests == SpringTests.class ? 6_000 : 900);
        Side time = new Side("Time", Role.SUBJECT, POCKETBUS, warmUp, () -> Trial.costOf(new JUnitRun(tests, method)));
        return new Row(id, title, Unit.NANOSECONDS, targetMillis * 1e6, List.of(time));
    }

    private static Row growth(String id, String item, int small, int large, Sized workload) {
        return new Row(
                id,
                String.format(Locale.ROOT, "%s: %,d and %,d", item, small, large),
                Unit.NANOSECONDS,
                GROWTH,
                // The large size comes first, so that code which is still cold cannot flatter the ratio.
                List.of(
                        new Side(
                                "Large",
                                Role.SUBJECT,
                                POCKETBUS,
                                WarmUp.ofMillis(2_500, 650),
                                () -> workload.setUp(large)),
                        new Side(
                                "Small",
                                Role.BASELINE,
                                POCKETBUS,
                                WarmUp.ofMillis(2_500, 150),
                                () -> workload.setUp(small))));
    }
}
