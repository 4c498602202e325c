package io.pocketbus.proof;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** In a JVM of its own, where nothing else takes heap or starts threads. */
class LeakTest {
    @Test
    @Timeout(240)
    void whatIsOpenedAndClosedLeavesNoThreadAndNoHeap(@TempDir Path directory) throws Exception {
        String output = ChildJvm.run(directory, Churn.class, "-Xmx64m", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0");

        assertThat(output.lines())
                .contains(
                        "namespaces left nothing",
                        "closed handles left nothing",
                        "forgotten handles left nothing",
                        "no thread is left");
    }

    static final class Churn {
        private static final int COUNT = 100_000;

        /** Half of what one smallest object for each would take. */
        private static final long TOLERATED_BYTES = 8L * COUNT;

        private static final QueueOptions SESSIONS =
                QueueOptions.builder().requiresSession(true).build();

        public static void main(String[] args) {
            VirtualTime shared = VirtualTime.startingAt(Instant.EPOCH);
            measure("namespaces", i -> useNamespace(i, shared));

            try (Pocketbus bus = Pocketbus.create()) {
                bus.admin().createQueue("orders");
                bus.admin().createQueue("steps", SESSIONS);
                ServiceBusClient client = bus.client();
                measure("closed handles", i -> useHandles(i, client));
                measure(
                        "forgotten handles",
                        i -> roundTrip(client.getQueueSender("orders"), client.getQueueReceiver("orders")));
                client.close();
            }

            Awaitility.await()
                    .pollInSameThread()
                    .until(() -> Thread.getAllStackTraces().keySet().stream()
                            .noneMatch(thread -> thread.getName().startsWith("pocketbus")));
            System.out.println("no thread is left");
        }

        private static void useNamespace(int i, VirtualTime shared) {
            Pocketbus.Builder builder = Pocketbus.builder().trace(i % 3 == 0);
            try (Pocketbus bus = (i % 2 == 0 ? builder.time(shared) : builder).build()) {
                bus.admin().createQueue("orders");
                ServiceBusClient client =
                        i % 5 == 0 ? ServiceBusClient.fromConnectionString(bus.connectionString()) : bus.client();
                ServiceBusReceiver receiver = client.getQueueReceiver("orders");
                client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("left locked"));
                ServiceBusReceivedMessage locked =
                        receiver.receiveMessages(1, Duration.ZERO).get(0);
                if (i % 499 == 0) {
                    // Each of these needs a thread or a timer, and none is ended but by the closing.
                    bus.addListener(event -> {});
                    new AutoLockRenewer().register(receiver, locked);
                    assertThat(receiver.receiveMessagesAsync(1, Duration.ofHours(1)))
                            .isNotDone();
                    client.getQueueProcessor(
                                    "orders",
                                    ProcessorOptions.builder()
                                            .onMessage(context -> {})
                                            .onError(context -> {})
                                            .build())
                            .start();
                }
            }
        }

        private static void useHandles(int i, ServiceBusClient client) {
            try (ServiceBusSender sender = client.getQueueSender("orders");
                    ServiceBusReceiver receiver = client.getQueueReceiver("orders");
                    ServiceBusReceiver holder = client.getQueueReceiver(
                            "steps",
                            ReceiverOptions.builder().sessionId("s" + i).build());
                    ServiceBusTransaction transaction = client.beginTransaction()) {
                roundTrip(sender, receiver);
                holder.session().setState(new byte[1], transaction);
                if (i % 20 == 0) {
                    receiver.receiveMessagesAsync(1, Duration.ofHours(1)).cancel(false);
                }
            }
        }

        private static void roundTrip(ServiceBusSender sender, ServiceBusReceiver receiver) {
            sender.sendMessage(ServiceBusMessage.of("a"));
            receiver.completeMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));
        }

        private static void measure(String what, IntConsumer use) {
            // The first rounds load classes, which stay.
            IntStream.range(0, 1000).forEach(use);
            long before = heapInUse(use);
            IntStream.range(0, COUNT).forEach(use);
            long growth = heapInUse(use) - before;
            // Threads end, and weak references are queued, a moment later.
            for (int attempt = 0; attempt < 20 && growth > TOLERATED_BYTES; attempt++) {
                growth = heapInUse(use) - before;
            }
            System.out.println(what + " left " + (growth > TOLERATED_BYTES ? growth + " bytes" : "nothing"));
        }

        /** A weak table drops its dead entries when it is next used, hence one more use between two collections. */
        private static long heapInUse(IntConsumer use) {
            System.gc();
            use.accept(1);
            System.gc();
            return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        }
    }
}
