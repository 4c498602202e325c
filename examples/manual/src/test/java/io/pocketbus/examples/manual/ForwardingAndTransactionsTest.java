package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The examples of docs/forwarding-and-transactions.md. */
class ForwardingAndTransactionsTest {
    private final Pocketbus bus = Pocketbus.create();
    private final ServiceBusAdministrationClient admin = bus.admin();

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void aSubscriptionForwardsToAQueue() {
        admin.createQueue("audit");
        admin.createTopic("events");
        var forwarding = SubscriptionOptions.builder().forwardTo("audit").build();
        admin.createSubscription("events", "all", forwarding);

        bus.client().getTopicSender("events").sendMessage(ServiceBusMessage.of("paid"));

        assertThat(bodiesIn("audit")).containsExactly("paid");
    }

    @Test
    void oneStepIsReplacedByTheNext() {
        admin.createQueue("steps");
        ServiceBusClient client = bus.client();
        ServiceBusSender sender = client.getQueueSender("steps");
        ServiceBusReceiver receiver = client.getQueueReceiver("steps");
        sender.sendMessage(ServiceBusMessage.of("step 1"));
        var step = receiver.receiveMessages(1, Duration.ZERO).get(0);

        try (ServiceBusTransaction transaction = client.beginTransaction()) {
            receiver.completeMessage(step, transaction);
            sender.sendMessage(ServiceBusMessage.of("step 2"), transaction);
            transaction.commit();
        }

        assertThat(bodiesIn("steps")).containsExactly("step 2");
    }

    @Test
    void anInvoiceIsSentViaTheQueueOfOrders() {
        admin.createQueue("orders");
        admin.createQueue("invoices");
        bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of("order"));

        var options = ClientOptions.builder().crossEntityTransactions(true).build();
        ServiceBusClient client = bus.client(options);
        ServiceBusReceiver orders = client.getQueueReceiver("orders");
        var order = orders.receiveMessages(1, Duration.ZERO).get(0);
        try (ServiceBusTransaction transaction = client.beginTransaction()) {
            orders.completeMessage(order, transaction);
            client.getQueueSender("invoices").sendMessage(ServiceBusMessage.of("invoice"), transaction);
            transaction.commit();
        }

        assertThat(bodiesIn("orders")).isEmpty();
        assertThat(bodiesIn("invoices")).containsExactly("invoice");
    }

    private Stream<String> bodiesIn(String queue) {
        return bus.client().getQueueReceiver(queue).peekMessages(10).stream().map(m -> m.bodyAsString());
    }
}
