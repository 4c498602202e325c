package io.pocketbus.core.trace;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;

/** A namespace on virtual time with the trace on, whose tests follow the message {@code m}. */
abstract class TracedNamespace {
    final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    Pocketbus bus = Pocketbus.builder().time(time).trace(true).build();

    @AfterEach
    void close() {
        bus.close();
    }

    void rebuild(UnaryOperator<Pocketbus.Builder> settings) {
        bus.close();
        bus = settings.apply(Pocketbus.builder().time(time).trace(true)).build();
    }

    void queue(String name, UnaryOperator<QueueOptions.Builder> options) {
        bus.admin().createQueue(name, options.apply(QueueOptions.builder()).build());
    }

    static ServiceBusMessage.Builder message() {
        return ServiceBusMessage.builder().messageId("m").body("secret body");
    }

    void send(String to, ServiceBusMessage.Builder message) {
        bus.client().getQueueSender(to).sendMessage(message.build());
    }

    ServiceBusReceiver receiver(String path) {
        return bus.client().getQueueReceiver(path);
    }

    static List<ServiceBusReceivedMessage> poll(ServiceBusReceiver receiver) {
        return receiver.receiveMessages(10, Duration.ZERO);
    }

    String story() {
        return bus.explain("m").toString();
    }
}
