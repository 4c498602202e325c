package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReadmeTest {
    @Test
    void aQueueInAnApplication() {
        Pocketbus bus = Pocketbus.create();
        bus.admin().createQueue("orders");
        ServiceBusClient client = bus.client();

        client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("one lamp"));
        ServiceBusReceiver receiver = client.getQueueReceiver("orders");
        for (ServiceBusReceivedMessage message : receiver.receiveMessages(10, Duration.ofSeconds(1))) {
            System.out.println(message.bodyAsString());
            receiver.completeMessage(message);
        }
        bus.close();

        assertThat(bus.count(BrokerEvent.Kind.COMPLETED)).isOne();
    }
}
