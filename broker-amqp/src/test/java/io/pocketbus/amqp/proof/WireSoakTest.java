package io.pocketbus.amqp.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.amqp.Log;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.store.LocalDisk;
import io.pocketbus.proof.concurrency.Audit;
import io.pocketbus.proof.concurrency.Chance;
import io.pocketbus.proof.concurrency.Crew;
import io.pocketbus.proof.concurrency.Findings.Incident;
import io.pocketbus.proof.concurrency.Heap;
import io.pocketbus.proof.concurrency.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Clients of every protocol are cut off and killed, for seconds or for as many messages as {@code -Dsoak.wire} asks. */
@Timeout(value = 14, unit = TimeUnit.MINUTES)
class WireSoakTest {
    private static final int MESSAGES = Integer.getInteger("soak.wire", 3000);
    private static final int CLIENTS = 6;
    private static final Duration PATIENCE = Duration.ofSeconds(40);
    private static final String OF_A_CONNECTION = "io\\.pocketbus\\.(amqp|core|shaded)\\..*"
            + "(Connection|Link|Sender|Receiver|Session|Transaction|Exchange|Socket|SocketChannel|Waiter)";
    /** Room for the classes, caches and buffer pools of the clients and the endpoint. */
    private static final long HEAP_TOLERANCE = 12 << 20;

    @Test
    void noMessageIsLostOrSettledTwiceAndALostConnectionHoldsNothing() throws Exception {
        soak(Pocketbus.builder().dialect(Dialect.DOCUMENTED), true);
    }

    @Test
    void theSameHoldsOnStorageAndWhenLocksOutliveTheirConnection(@TempDir Path directory) throws Exception {
        soak(StorageAccess.on(LocalDisk.take(directory), StorageAccess.SMALL).dialect(Dialect.OBSERVED), false);
    }

    private static void soak(Pocketbus.Builder namespace, boolean locksEndWithConnection) throws Exception {
        Set<Thread> threadsBefore = ownThreads();
        try (Pocketbus bus = namespace.build();
                AmqpEndpoint endpoint = AmqpEndpoint.start(bus);
                Log log = new Log()) {
            Source.createAll(bus.admin());
            long budgetBefore = bus.memoryUsed();
            long heapBefore = Heap.live();
            Map<String, Long> objectsBefore = Heap.census(OF_A_CONNECTION);

            String summary = run(bus, endpoint, locksEndWithConnection);

            log.requireNoFailure();
            await().atMost(PATIENCE).untilAsserted(() -> {
                assertThat(bus.memoryUsed()).isEqualTo(budgetBefore);
                assertThat(Heap.census(OF_A_CONNECTION))
                        .allSatisfy((type, count) ->
                                assertThat(count).as(type).isLessThanOrEqualTo(objectsBefore.getOrDefault(type, 0L)));
            });
            long growth = Heap.live() - heapBefore;
            System.out.println("Soak over the wire, " + bus.dialect() + ": " + summary + "; the heap grew by " + growth
                    + " bytes.");
            assertThat(growth).as("bytes left on the heap").isLessThan(HEAP_TOLERANCE);
        }
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(threadsBefore).containsAll(ownThreads()));
    }

    private static String run(Pocketbus bus, AmqpEndpoint endpoint, boolean locksEndWithConnection)
            throws InterruptedException {
        Set<Incident> required = EnumSet.range(Incident.FINISHED_OVER_AMQP, Incident.PROCESS_KILLED);
        required.addAll(List.of(Incident.COMPLETED, Incident.DELETED_ON_RECEIPT, Incident.ABANDONED));
        Audit audit = new Audit(required);
        try (ListenerRegistration listener = audit.follow(bus)) {
            Crew crew = clients(audit, endpoint, false);
            crew.repeat("killer", () -> {
                // A JVM takes a second of processor time to start, so there is one for each 3,000 messages.
                if (audit.findings().count(Incident.PROCESS_KILLED) * 3000 < Math.min(audit.messages(), MESSAGES)) {
                    ClientProcess.runAndKill(audit, endpoint.port(), endpoint.certificatePem());
                }
                Chance.pause(10, 20);
            });
            crew.repeat("administrator", () -> {
                Chance.oneOf(List.of(Source.values()))
                        .update(bus.admin(), Chance.millis(20, 200), Chance.between(2, 8));
                Chance.pause(20, 50);
            });
            crew.runUntil(() -> audit.hasSeenEnough(MESSAGES), audit::departures);
            if (locksEndWithConnection) {
                takeLocksThatWouldLast(bus, endpoint, audit);
            }
            awaitNoConsumerOrLock(bus);
            audit.drain(bus);
            return audit.close(bus);
        }
    }

    /** If one of these locks outlived its connection, it would still be there when the soak ends. */
    private static void takeLocksThatWouldLast(Pocketbus bus, AmqpEndpoint endpoint, Audit audit)
            throws InterruptedException {
        awaitNoConsumerOrLock(bus);
        for (Source source : Source.values()) {
            source.update(bus.admin(), Duration.ofMinutes(5), 5);
        }
        long goal = audit.departures() + MESSAGES / 5;
        clients(audit, endpoint, true).runUntil(() -> audit.departures() >= goal, audit::departures);
        // An update takes an entity's locks away, so they are looked for first.
        awaitNoConsumerOrLock(bus);
        for (Source source : Source.values()) {
            source.update(bus.admin(), Duration.ofMillis(200), 5);
        }
    }

    private static Crew clients(Audit audit, AmqpEndpoint endpoint, boolean leaveNoLocks) {
        SSLContext tls = endpoint.sslContext();
        Crew crew = new Crew(audit.findings());
        for (int i = 0; i < CLIENTS; i++) {
            crew.repeat("client", () -> new WireShift(audit, endpoint.port(), tls, leaveNoLocks).run());
        }
        return crew;
    }

    private static void awaitNoConsumerOrLock(Pocketbus bus) {
        await().atMost(PATIENCE)
                .untilAsserted(() ->
                        assertThat(bus.figures()).allMatch(entity -> entity.consumers() == 0 && entity.locked() == 0));
    }

    private static Set<Thread> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("pocketbus"))
                .collect(Collectors.toSet());
    }
}
