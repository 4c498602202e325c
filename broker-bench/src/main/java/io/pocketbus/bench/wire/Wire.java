package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.bench.measure.Resources;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.bench.workload.OneThread;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is measured of a server. The rows under load share one, so that it has to be warmed up only once. */
public final class Wire {
    private static final int QUEUES = 200;
    private static final Duration IDLE = Duration.ofSeconds(1);
    private static @Nullable Wire shared;

    private final Certificate certificate = new Certificate();
    private final Server server;
    private final Jvm jvm;
    private int queuesUsed;

    private Wire(Contender contender) throws Exception {
        server = Server.of(contender, QUEUES, certificate);
        jvm = server.launch();
    }

    /** Nanoseconds from launching the process until it says that it is ready. */
    public static Trial readiness(Contender contender) throws Exception {
        Server server = Server.of(contender, 1, null);
        return length -> {
            long start = System.nanoTime();
            Jvm jvm = server.launch();
            try (jvm) {
                return (double) (System.nanoTime() - start);
            }
        };
    }

    /** Nanoseconds from launching the process until a message has been sent and received, so that no cost can hide. */
    public static Trial firstMessage(Contender contender) throws Exception {
        Server server = Server.of(contender, 1, null);
        return length -> {
            long start = System.nanoTime();
            Jvm jvm = server.launch();
            try (jvm;
                    LoadConnection client = new LoadConnection(server.port(), null, Server.queue(0), 1)) {
                int received = 0;
                while (received == 0) {
                    received = client.exchange();
                }
                return (double) (System.nanoTime() - start);
            }
        };
    }

    /** The resident bytes of a server that has been ready for a second. */
    public static Trial idleMemory(Contender contender) throws Exception {
        Server server = Server.of(contender, 1, null);
        return length -> {
            try (Jvm jvm = server.launch()) {
                Thread.sleep(IDLE.toMillis());
                return (double) jvm.residentBytes();
            }
        };
    }

    /** Messages that are sent, received and settled in a second. */
    public static Trial rate(Contender contender, int connections) throws Exception {
        return Trial.rateOf(of(contender).load(connections, false));
    }

    /** The processor time of the whole server for each of those messages. */
    public static Trial processorTime(Contender contender, int connections, boolean tls) throws Exception {
        Wire wire = of(contender);
        Trial.Step load = wire.load(connections, tls);
        return length -> {
            Duration before = wire.jvm.processorTime();
            long messages = 0;
            for (long end = System.nanoTime() + length.toNanos(); messages == 0 || System.nanoTime() - end < 0; ) {
                messages += load.run();
            }
            return (double) wire.jvm.processorTime().minus(before).toNanos() / messages;
        };
    }

    /** Messages in a second, when Qpid JMS sends 100 in one transaction and receives them in another. */
    public static Trial transactedJms(Contender contender) throws Exception {
        Wire wire = of(contender);
        return Trial.rateOf(OneThread.batches(new JmsQueue(wire.server.port(), wire.unusedQueue()), 0));
    }

    private static Wire of(Contender contender) throws Exception {
        if (shared == null) {
            shared = new Wire(contender);
        }
        return shared;
    }

    /** One thread serves the connections in turn. Each has a queue of its own. */
    private Trial.Step load(int count, boolean tls) throws IOException {
        List<LoadConnection> connections = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            connections.add(Resources.closeAfterRow(new LoadConnection(
                    tls ? server.tlsPort() : server.port(),
                    tls ? certificate.trust : null,
                    unusedQueue(),
                    count == 1 ? 500 : 100)));
        }
        return () -> {
            int messages = 0;
            for (LoadConnection connection : connections) {
                messages += connection.exchange();
            }
            return messages;
        };
    }

    private String unusedQueue() {
        return Server.queue(queuesUsed++);
    }
}
