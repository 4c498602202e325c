package io.pocketbus.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.Retry;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The code in docs/processors.md. */
@Timeout(30)
class ProcessorsTest {
    private final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private final Pocketbus bus = Pocketbus.builder().time(time).build();
    private final ServiceBusClient client = bus.client();
    private final List<String> shipped = new CopyOnWriteArrayList<>();

    @BeforeEach
    void sendAnOrder() {
        bus.admin().createQueue("orders");
        client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("order-1"));
    }

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void aProcessorHandlesAndCompletesMessages() {
        var options = ProcessorOptions.builder()
                .onMessage(context -> ship(context.message().bodyAsString()))
                .retry(Retry.exponential(Duration.ofSeconds(1), Duration.ofMinutes(1)))
                .maxConcurrentCalls(4)
                .build();
        ServiceBusProcessor processor = client.getQueueProcessor("orders", options);
        processor.start();

        time.advance(Duration.ZERO);
        assertThat(shipped).containsExactly("order-1");
    }

    @Test
    void aRetryWaitsAndThenDeadLettersWhatCanNeverWork() {
        var retry = Retry.exponential(Duration.ofSeconds(1), Duration.ofMinutes(1))
                .withDeadLetterOn(IllegalArgumentException.class)
                .withJitter(0.2);
        var options = ProcessorOptions.builder().retry(retry).onMessage(context -> {
            throw context.message().deliveryCount() == 0
                    ? new IllegalStateException("The database is down.")
                    : new IllegalArgumentException("No such customer.");
        });
        client.getQueueProcessor("orders", options.build()).start();

        time.advance(Duration.ofMillis(799));
        assertThat(bus.count(BrokerEvent.Kind.DEAD_LETTERED)).isZero();
        time.advance(Duration.ofMillis(201));
        assertThat(bus.count(BrokerEvent.Kind.DEAD_LETTERED)).isOne();
    }

    @Test
    void aSessionProcessorKeepsStateInEachSession() {
        bus.admin()
                .createQueue(
                        "order-steps",
                        QueueOptions.builder().requiresSession(true).build());
        client.getQueueSender("order-steps")
                .sendMessage(ServiceBusMessage.builder()
                        .body("pack")
                        .sessionId("order-1")
                        .build());

        var options = SessionProcessorOptions.builder()
                .onMessage(
                        context -> context.session().setState(context.message().body()))
                .maxConcurrentSessions(16)
                .sessionIdleTimeout(Duration.ofSeconds(2))
                .build();
        client.getQueueSessionProcessor("order-steps", options).start();

        time.advance(Duration.ofSeconds(2));
        var next = client.getQueueReceiver(
                "order-steps", ReceiverOptions.builder().sessionId("order-1").build());
        assertThat(next.session().getState()).asString(UTF_8).isEqualTo("pack");
    }

    @Test
    void aRenewerKeepsALockThroughSlowWork() {
        var renewer = new AutoLockRenewer(Duration.ofMinutes(15));
        var options = ReceiverOptions.builder().autoLockRenewer(renewer).build();
        var receiver = client.getQueueReceiver("orders", options);

        var message = receiver.receiveMessages(1, Duration.ZERO).get(0);
        time.advance(Duration.ofMinutes(10)); // ten times the lock's duration
        receiver.completeMessage(message);

        assertThat(bus.count(BrokerEvent.Kind.LOCK_EXPIRED)).isZero();
    }

    private void ship(String order) {
        shipped.add(order);
    }
}
