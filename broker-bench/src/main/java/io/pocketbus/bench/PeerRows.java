package io.pocketbus.bench;

import static io.pocketbus.bench.contender.Contender.ARTEMIS;
import static io.pocketbus.bench.contender.Contender.CLASSIC;
import static io.pocketbus.bench.contender.Contender.POCKETBUS;

import io.pocketbus.bench.Row.Group;
import io.pocketbus.bench.Row.Role;
import io.pocketbus.bench.Row.Side;
import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.contender.Contender.Threads;
import io.pocketbus.bench.contender.Filter;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.bench.wire.Wire;
import io.pocketbus.bench.workload.Lifecycle;
import io.pocketbus.bench.workload.OneThread;
import io.pocketbus.bench.workload.Pipelines;
import io.pocketbus.bench.workload.RequestReply;
import io.pocketbus.bench.workload.WakeUp;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The rows that compare Pocketbus with other brokers. */
final class PeerRows {
    private static final List<Contender> ALL = List.of(Contender.values());
    static final List<Contender> BROKERS = List.of(POCKETBUS, ARTEMIS, CLASSIC);

    /** The warm-up of a figure that does not depend on the JIT compiler. */
    private static final Duration ONE_ROUND = Duration.ofMillis(10);

    /** For work that repeats too few times in a second to be compiled sooner. */
    private static final Duration LONG_WARM_UP = Duration.ofSeconds(15);

    private PeerRows() {}

    @FunctionalInterface
    interface Workload {
        Trial setUp(Contender contender) throws Exception;
    }

    static Group embedded() {
        return new Group(
                "peers",
                "Workload",
                Duration.ofMillis(600),
                List.of(
                        rate(
                                "round-trip",
                                "Round trip on one thread",
                                10,
                                ALL,
                                c -> Trial.rateOf(OneThread.roundTrips(c.start(Threads.ONE), 0))),
                        rate("one-one", "One producer, one consumer", 5, ALL, c -> Pipelines.onQueues(shared(c), 1, 1)),
                        rate(
                                "four-four",
                                "Four producers, four consumers",
                                10,
                                ALL,
                                c -> Pipelines.onQueues(shared(c), 1, 4)),
                        rate(
                                "four-queues",
                                "Four queues, a pair on each",
                                3,
                                ALL,
                                c -> Pipelines.onQueues(c.start(Threads.PAIRS), 4, 1)),
                        rate(
                                "batches",
                                "Batches of 100",
                                10,
                                ALL,
                                c -> Trial.rateOf(OneThread.batches(c.start(Threads.ONE)))),
                        rate("fan-out", "Sends to 10 subscriptions", 5, ALL, publishing(10, i -> new Filter.All())),
                        rate(
                                "correlation",
                                "200 correlation filters, one match",
                                10,
                                BROKERS,
                                publishing(Order.REGIONS, i -> new Filter.Region(Order.region(i)))),
                        rate("sql", "50 SQL range filters, one match", 4, BROKERS, publishing(50, PeerRows::books)),
                        rate(
                                "sql-general",
                                "50 SQL filters that must all be evaluated",
                                4,
                                BROKERS,
                                publishing(50, i -> new Filter.Opaque(books(i)))),
                        rate(
                                "sessions",
                                "1,000 sessions on 4 consumers",
                                5,
                                BROKERS,
                                c -> Pipelines.onSessions(shared(c), 4)),
                        time(
                                "wake-median",
                                "Send to a waiting receiver, median",
                                0.5,
                                c -> new WakeUp(c.start(Threads.ONE), WakeUp.BRIEFLY, 0.5)),
                        time(
                                "wake-p99",
                                "Send to a waiting receiver, 99th percentile",
                                0.5,
                                c -> new WakeUp(c.start(Threads.ONE), WakeUp.BRIEFLY, 0.99)),
                        time(
                                "wake-idle",
                                "Send to a receiver idle for 2 ms, median",
                                0.5,
                                c -> new WakeUp(c.start(Threads.ONE), WakeUp.IDLE, 0.5)),
                        new Row(
                                "request-reply",
                                "Request and reply between two threads",
                                Unit.PER_SECOND,
                                null,
                                sides(
                                        ALL,
                                        Contender::warmUp,
                                        c -> Trial.rateOf(new RequestReply(c.start(Threads.ONE))))),
                        new Row(
                                "warm-start",
                                "Warm JVM: create, round trip, close",
                                Unit.NANOSECONDS,
                                1 / 50.0,
                                sides(
                                        ALL,
                                        c -> role(c) == Role.BASELINE ? LONG_WARM_UP : c.warmUp(),
                                        Lifecycle::warmStart)),
                        new Row(
                                "cold-start",
                                "Fresh JVM to first settled message",
                                Unit.NANOSECONDS,
                                1 / 3.0,
                                sides(ALL, c -> ONE_ROUND, Lifecycle::coldStart)),
                        new Row(
                                "heap",
                                "Heap for a queued message, beyond its body",
                                Unit.BYTES,
                                0.5,
                                sides(ALL, c -> ONE_ROUND, Lifecycle::footprint))));
    }

    static Group wire() {
        List<Contender> servers = List.of(POCKETBUS, ARTEMIS);
        return new Group(
                "wire",
                "As an AMQP server",
                Duration.ofSeconds(1),
                List.of(
                        new Row(
                                "wire-ready",
                                "Launch to ready",
                                Unit.NANOSECONDS,
                                1 / 3.0,
                                sides(servers, c -> ONE_ROUND, Wire::readiness)),
                        new Row(
                                "wire-rate",
                                "One client, sending and receiving",
                                Unit.PER_SECOND,
                                2.0,
                                sides(servers, c -> LONG_WARM_UP, Wire::throughput)),
                        new Row(
                                "wire-cpu",
                                "Server's processor time for a message",
                                Unit.NANOSECONDS,
                                null,
                                sides(servers, c -> LONG_WARM_UP, Wire::processorTime))));
    }

    private static Broker shared(Contender contender) throws Exception {
        return contender.start(Threads.MANY);
    }

    private static Filter.Books books(int index) {
        return new Filter.Books(20 * index, 20 * (index + 1));
    }

    private static Workload publishing(int subscriptions, IntFunction<Filter> filters) {
        return c -> Trial.rateOf(OneThread.publishing(c.start(Threads.ONE), subscriptions, filters, Order.CYCLE));
    }

    private static Row rate(String id, String title, double target, List<Contender> contenders, Workload workload) {
        return new Row(id, title, Unit.PER_SECOND, target, sides(contenders, Contender::warmUp, workload));
    }

    private static Row time(String id, String title, double target, Workload workload) {
        return new Row(id, title, Unit.NANOSECONDS, target, sides(ALL, Contender::warmUp, workload));
    }

    static List<Side> sides(List<Contender> contenders, Function<Contender, Duration> warmUp, Workload workload) {
        return contenders.stream()
                .map(c -> new Side(name(c), role(c), c, warmUp.apply(c), () -> workload.setUp(c)))
                .toList();
    }

    private static String name(Contender contender) {
        return switch (contender) {
            case POCKETBUS -> "Pocketbus";
            case ARTEMIS -> "Artemis";
            case CLASSIC -> "Classic";
            case BARE -> "Bare queue";
        };
    }

    private static Role role(Contender contender) {
        return switch (contender) {
            case POCKETBUS -> Role.SUBJECT;
            case ARTEMIS, CLASSIC -> Role.BASELINE;
            case BARE -> Role.LIMIT;
        };
    }
}
