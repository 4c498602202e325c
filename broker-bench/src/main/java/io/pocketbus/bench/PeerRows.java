package io.pocketbus.bench;

import static io.pocketbus.bench.contender.Contender.ARTEMIS;
import static io.pocketbus.bench.contender.Contender.CLASSIC;
import static io.pocketbus.bench.contender.Contender.POCKETBUS;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Role;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.Row.WarmUp;
import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.contender.Contender.Threads;
import io.pocketbus.bench.contender.Durable;
import io.pocketbus.bench.contender.Filter;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.bench.wire.Wire;
import io.pocketbus.bench.workload.Lifecycle;
import io.pocketbus.bench.workload.OnDisk;
import io.pocketbus.bench.workload.OneThread;
import io.pocketbus.bench.workload.Pipelines;
import io.pocketbus.bench.workload.RequestReply;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The rows that compare Pocketbus with other brokers. */
final class PeerRows {
    private static final List<Contender> ALL = List.of(POCKETBUS, ARTEMIS, CLASSIC);

    /** For the rows in which Artemis is far behind Classic: warming it up for each would double the run. */
    private static final List<Contender> BUT_ARTEMIS = List.of(POCKETBUS, CLASSIC);

    private static final List<Contender> SERVERS = List.of(POCKETBUS, ARTEMIS);

    /** For a figure that does not depend on the JIT compiler. */
    private static final WarmUp NONE = WarmUp.ofMillis(0, 0);

    private static final Duration ROUND = Duration.ofMillis(400);

    private PeerRows() {}

    @FunctionalInterface
    interface Workload {
        Trial setUp(Contender contender) throws Exception;
    }

    static Group embedded() {
        Workload roundTrips = c -> Trial.rateOf(OneThread.roundTrips(c.start(Threads.ONE), 0));
        Workload batches =
                c -> Trial.rateOf(OneThread.batches(c.start(Threads.ONE).queue("orders", false), 0));
        Workload requests = c -> Trial.rateOf(new RequestReply(c.start(Threads.ONE)));
        Workload regions = publishing(Order.REGIONS, i -> new Filter.Region(Order.region(i)));
        Workload opaque = publishing(50, i -> new Filter.Opaque(books(i)));
        Workload sessions = c -> Pipelines.onSessions(c.start(Threads.MANY), 4);
        return new Group(
                "peers",
                "In process",
                ROUND,
                false,
                List.of(
                        rate("round-trip", "Round trip on one thread", 10.0, BUT_ARTEMIS, roundTrips),
                        rate("one-one", "One producer, one consumer", 5.0, BUT_ARTEMIS, pairs(1)),
                        rate("four-four", "Four producers, four consumers", 10.0, BUT_ARTEMIS, pairs(4)),
                        rate("batches", "Batches of 100", 10.0, BUT_ARTEMIS, batches),
                        rate("fan-out", "10 subscriptions", 5.0, BUT_ARTEMIS, publishing(10, i -> new Filter.All())),
                        rate("correlation", "200 correlation filters", 10.0, BUT_ARTEMIS, regions),
                        rate("sql", "50 SQL range filters", 3.0, BUT_ARTEMIS, publishing(50, PeerRows::books)),
                        rate("sql-general", "50 negated SQL filters", 3.0, BUT_ARTEMIS, opaque),
                        rate("sessions", "1,000 sessions, four consumers", 5.0, ALL, sessions),
                        rate("request-reply", "Request and reply", null, BUT_ARTEMIS, requests),
                        once(
                                "cold-start",
                                "Fresh JVM to first settlement",
                                Unit.NANOSECONDS,
                                0.5,
                                ALL,
                                Lifecycle::coldStart),
                        once(
                                "heap",
                                "Heap for a message, beyond its body",
                                Unit.BYTES,
                                0.5,
                                ALL,
                                Lifecycle::footprint)));
    }

    static Group wire() {
        return new Group(
                "wire",
                "As an AMQP server",
                Duration.ofMillis(600),
                true,
                List.of(
                        once("wire-ready", "Launch to ready", Unit.NANOSECONDS, 0.5, SERVERS, Wire::readiness),
                        once(
                                "wire-first",
                                "Launch to first message",
                                Unit.NANOSECONDS,
                                null,
                                SERVERS,
                                Wire::firstMessage),
                        once("wire-memory", "Resident when idle", Unit.BYTES, 2 / 3.0, SERVERS, Wire::idleMemory),
                        served("wire-cpu", "Processor time for a message", 0, c -> Wire.processorTime(c, 1, false)),
                        served("wire-cpu-50", "The same, 50 connections", 2, c -> Wire.processorTime(c, 50, false)),
                        served("wire-cpu-tls", "The same, TLS", 4, c -> Wire.processorTime(c, 1, true)),
                        served(
                                "wire-cpu-tls-50",
                                "The same, TLS, 50 connections",
                                2,
                                c -> Wire.processorTime(c, 50, true)),
                        servedRate("wire-rate", "Rate, one connection", 1, c -> Wire.rate(c, 1)),
                        servedRate("wire-jms", "Rate, Qpid JMS, transacted", 6, Wire::transactedJms)));
    }

    static Group durable() {
        return new Group(
                "durable",
                "With storage",
                ROUND,
                true,
                List.of(
                        rate("durable-round-trip", "Round trip on one thread", 1.3, ALL, onDisk(Durable.ONE_THREAD)),
                        rate(
                                "durable-eight-eight",
                                "Eight producers, eight consumers",
                                3.0,
                                ALL,
                                onDisk(Durable.MANY_THREADS)),
                        rate("durable-batches", "Batches of 100", 5.0, ALL, onDisk(Durable.BATCHES)),
                        syncs("syncs-round-trip", "Syncs for a message, one thread", Durable.ONE_THREAD),
                        syncs("syncs-eight-eight", "Syncs for a message, eight and eight", Durable.MANY_THREADS),
                        syncs("syncs-batches", "Syncs for a message, batches", Durable.BATCHES),
                        once(
                                "bare-sync",
                                "A bare write and sync",
                                Unit.NANOSECONDS,
                                null,
                                List.of(POCKETBUS),
                                c -> OnDisk.bareSync()),
                        once(
                                "durable-reopen",
                                "Reopen a million messages",
                                Unit.NANOSECONDS,
                                1 / 3.0,
                                BUT_ARTEMIS,
                                OnDisk::reopening)));
    }

    private static Filter.Books books(int index) {
        return new Filter.Books(20 * index, 20 * (index + 1));
    }

    private static Workload pairs(int count) {
        return c -> Pipelines.onQueue(c.start(Threads.MANY), count);
    }

    private static Workload publishing(int subscriptions, IntFunction<Filter> filters) {
        return c -> Trial.rateOf(OneThread.publishing(c.start(Threads.ONE), subscriptions, filters, Order.CYCLE));
    }

    private static Workload onDisk(Durable use) {
        return c -> OnDisk.of(use, c).rate();
    }

    private static Row syncs(String id, String title, Durable use) {
        return once(id, title, Unit.COUNT, null, ALL, c -> OnDisk.of(use, c).syncsPerMessage());
    }

    private static Row rate(String id, String title, @Nullable Double target, List<Contender> who, Workload workload) {
        Function<Contender, WarmUp> warmUp =
                c -> new WarmUp(c.warmUp(), c.warmUp().dividedBy(3));
        return new Row(id, title, Unit.PER_SECOND, target, sides(who, warmUp, workload));
    }

    private static Row once(
            String id, String title, Unit unit, @Nullable Double target, List<Contender> who, Workload workload) {
        return new Row(id, title, unit, target, sides(who, c -> NONE, workload));
    }

    private static Row served(String id, String title, int laterSeconds, Workload workload) {
        return new Row(id, title, Unit.NANOSECONDS, 0.5, servers(laterSeconds, workload));
    }

    private static Row servedRate(String id, String title, int laterSeconds, Workload workload) {
        return new Row(id, title, Unit.PER_SECOND, 2.0, servers(laterSeconds, workload));
    }

    private static List<Side> servers(int laterSeconds, Workload workload) {
        return sides(SERVERS, c -> new WarmUp(ARTEMIS.warmUp(), Duration.ofSeconds(laterSeconds)), workload);
    }

    private static List<Side> sides(List<Contender> who, Function<Contender, WarmUp> warmUp, Workload workload) {
        return who.stream()
                .map(c -> new Side(
                        c.title(),
                        c == POCKETBUS ? Role.SUBJECT : Role.BASELINE,
                        c,
                        warmUp.apply(c),
                        () -> workload.setUp(c)))
                .toList();
    }
}
