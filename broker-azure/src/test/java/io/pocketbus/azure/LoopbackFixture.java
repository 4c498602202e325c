package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A namespace with the queue {@code orders}, behind an endpoint on loopback that demands a key. */
public abstract class LoopbackFixture {
    protected static final String KEY = "dG9wLXNlY3JldC1rZXk=";
    protected static final Duration PATIENCE = Duration.ofSeconds(20);

    protected final Pocketbus bus = Pocketbus.create();
    protected final AmqpEndpoint endpoint =
            AmqpEndpoint.builder(bus).key("app", KEY).start();
    protected final ServiceBusClient remote = ServiceBusClient.fromConnectionString(endpoint.connectionString());

    @BeforeEach
    final void createQueue() {
        bus.admin().createQueue("orders");
    }

    @AfterEach
    final void closeNamespace() {
        remote.close();
        bus.close();
    }

    protected static ServiceBusReceivedMessage receiveOne(ServiceBusReceiver receiver) {
        List<ServiceBusReceivedMessage> received = receiver.receiveMessages(1, PATIENCE);
        assertThat(received).hasSize(1);
        return received.get(0);
    }
}
