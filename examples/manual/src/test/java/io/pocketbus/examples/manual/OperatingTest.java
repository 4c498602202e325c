package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OperatingTest {
    private final Pocketbus bus = Pocketbus.create();
    private final ServiceBusAdministrationClient admin = bus.admin();
    private final CompletableFuture<String> alerted = new CompletableFuture<>();

    @BeforeEach
    void sendAnOrder() {
        admin.createQueue("orders");
        bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of(""));
    }

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void feedingMicrometer() {
        MeterRegistry registry = new SimpleMeterRegistry();

        for (BrokerEvent.Kind kind : BrokerEvent.Kind.values()) {
            FunctionCounter.builder("pocketbus.messages", bus, b -> b.count(kind))
                    .tag("event", kind.name())
                    .register(registry);
        }
        Gauge.builder("pocketbus.orders.available", () -> bus.figures("orders").available())
                .register(registry);
        Gauge.builder("pocketbus.memory.used", bus::memoryUsed).register(registry);

        assertThat(registry.get("pocketbus.messages")
                        .tag("event", "ACCEPTED")
                        .functionCounter()
                        .count())
                .isOne();
        assertThat(registry.get("pocketbus.orders.available").gauge().value()).isOne();
    }

    @Test
    void listeningAndResubmitting() {
        ListenerRegistration alerts = bus.addListener(event -> {
            if (event.kind() == BrokerEvent.Kind.DEAD_LETTERED) {
                alert(event.entityPath(), event.reason());
            }
        });
        ServiceBusReceiver receiver = bus.client().getQueueReceiver("orders");
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0), "Malformed", "no total");
        assertThat(alerted.join()).isEqualTo("orders/$DeadLetterQueue Malformed");
        alerts.close();

        long moved = bus.resubmitDeadLetters(
                "orders",
                message -> message.bodyAsString().isEmpty(),
                message -> message.toBuilder().body("{}").build());

        assertThat(moved).isOne();
    }

    private void alert(String where, String why) {
        alerted.complete(where + " " + why);
    }
}
