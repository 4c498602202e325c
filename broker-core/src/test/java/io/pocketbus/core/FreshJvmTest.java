package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.proof.ChildJvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a JVM of its own can show: which classes load, which threads start, and how a small heap fares. */
class FreshJvmTest {
    @TempDir
    Path directory;

    @Test
    void aRoundTripStartsNoThreadAndLoadsNeitherJacksonNorALogger() throws Exception {
        String output = ChildJvm.run(directory, RoundTrip.class, "-verbose:class");
        assertThat(output.lines()).contains("new threads: []");
        assertThat(output.lines().filter(line -> line.contains("source:")))
                .anyMatch(line -> line.contains(" io.pocketbus.ServiceBusMessage "))
                .filteredOn(
                        Pattern.compile(" (com\\.fasterxml|org\\.slf4j\\.LoggerFactory|java\\.security\\.SecureRandom)")
                                .asPredicate())
                .isEmpty();
    }

    @Test
    void namespacesShareADefaultBudgetThatFitsTheHeap() throws Exception {
        assertThat(ChildJvm.run(directory, Flood.class, "-Xmx48m").lines())
                .filteredOn(line -> !line.startsWith("SLF4J"))
                .containsExactly("first full", "second full", "second has room again");
    }

    /** Leaves its namespace open, which must not keep the JVM alive. */
    static final class RoundTrip {
        public static void main(String[] args) {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            Pocketbus bus = Pocketbus.create();
            bus.admin().createQueue("orders");
            bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"));
            ServiceBusReceiver receiver = bus.client().getQueueReceiver("orders");
            receiver.completeMessage(
                    receiver.receiveMessages(1, Duration.ofSeconds(1)).get(0));

            Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
            started.removeAll(before);
            System.out.println("new threads: " + started);
        }
    }

    static final class Flood {
        public static void main(String[] args) {
            Pocketbus first = Pocketbus.create();
            Pocketbus second = Pocketbus.create();
            first.admin().createQueue("orders");
            second.admin().createQueue("orders");

            long room = flood(first);
            System.out.println("first full");
            System.out.println(flood(second) < room / 100 ? "second full" : "second has a budget of its own");
            first.close();
            System.out.println(flood(second) > room / 2 ? "second has room again" : "second still full");
        }

        private static long flood(Pocketbus bus) {
            ServiceBusSender sender = bus.client().getQueueSender("orders");
            for (long sent = 0; ; sent++) {
                try {
                    sender.sendMessage(ServiceBusMessage.builder()
                            .body("a")
                            .applicationProperty("n", sent)
                            .build());
                } catch (ServiceBusQuotaExceededException full) {
                    return sent;
                }
            }
        }
    }
}
