package io.pocketbus.test;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusProcessorClient;
import com.azure.messaging.servicebus.ServiceBusReceivedMessageContext;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A namespace with the clients of Microsoft's SDK, for tests that run in parallel. */
@PocketbusTest(queues = {"orders", "invoices"})
@WithQueue(name = "steps", requiresSession = true)
@Execution(ExecutionMode.CONCURRENT)
abstract class SdkFixture {
    final List<String> handled = new CopyOnWriteArrayList<>();
    private final List<AutoCloseable> clients = new CopyOnWriteArrayList<>();

    Pocketbus bus;
    VirtualTime time;
    ServiceBusClientBuilder sdk;
    private Instant start;

    @BeforeEach
    void take(Pocketbus namespace, VirtualTime virtualTime, ServiceBusClientBuilder builder) {
        bus = namespace;
        time = virtualTime;
        sdk = builder;
        start = time.now();
    }

    @AfterEach
    void closeClients() throws Exception {
        for (AutoCloseable client : clients) {
            client.close();
        }
    }

    <T extends AutoCloseable> T closedLater(T client) {
        clients.add(client);
        return client;
    }

    ServiceBusSenderClient sender(String queue) {
        return closedLater(sdk.sender().queueName(queue).buildClient());
    }

    void send(String body) {
        sender("orders").sendMessage(new ServiceBusMessage(body));
    }

    void sendStep(String session) {
        sender("steps").sendMessage(new ServiceBusMessage(session).setSessionId(session));
    }

    ServiceBusClientBuilder.ServiceBusProcessorClientBuilder processor(
            Consumer<ServiceBusReceivedMessageContext> handler) {
        return sdk.processor().queueName("orders").processMessage(handler).processError(error -> {});
    }

    ServiceBusClientBuilder.ServiceBusSessionProcessorClientBuilder sessionProcessor() {
        return sdk.sessionProcessor()
                .queueName("steps")
                .processMessage(this::note)
                .processError(error -> {});
    }

    void start(ServiceBusProcessorClient processor) {
        closedLater(processor).start();
    }

    /** Notes a message's body with the virtual second in which it was handled. */
    void note(ServiceBusReceivedMessageContext context) {
        handled.add(context.getMessage().getBody() + " at "
                + Duration.between(start, time.now()).toSeconds());
    }
}
