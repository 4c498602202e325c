package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.bench.workload.Pipelines;
import java.io.IOException;
import java.time.Duration;

/** What is measured of a server. */
public final class Wire {
    private Wire() {}

    /** Nanoseconds from launching the process until it says that it is ready. */
    public static Trial readiness(Contender contender) throws IOException {
        Server server = Server.of(contender);
        return length -> {
            long start = System.nanoTime();
            Jvm jvm = server.launch();
            try (jvm) {
                return (double) (System.nanoTime() - start);
            }
        };
    }

    /** Messages that one client sends, receives and settles in a second. */
    public static Trial throughput(Contender contender) throws Exception {
        Server server = Server.of(contender);
        server.launch();
        return client(server);
    }

    /** The server's processor time for each of those messages, which leaves the client's share out. */
    public static Trial processorTime(Contender contender) throws Exception {
        Server server = Server.of(contender);
        Jvm jvm = server.launch();
        Pipelines client = client(server);
        return length -> {
            Duration before = jvm.processorTime();
            long sentBefore = client.sentSoFar();
            client.round(length);
            return (double) jvm.processorTime().minus(before).toNanos() / (client.sentSoFar() - sentBefore);
        };
    }

    private static Pipelines client(Server server) throws Exception {
        return Pipelines.on(new AmqpQueue(server.port()));
    }
}
