package io.pocketbus.test;

import static io.pocketbus.test.Messages.message;
import static io.pocketbus.test.Messages.process;
import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.Messages.take;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.hooks.Hooks;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = "orders", subscriptions = "events/audit")
@WithQueue(name = "carts", requiresSession = true)
class LostLocksTest {
    private static final ReceiverOptions ANN =
            ReceiverOptions.builder().sessionId("ann").build();

    private final Pocketbus bus;
    private final ServiceBusClient client;
    private final ServiceBusReceiver receiver;
    private final Faults faults;

    LostLocksTest(Pocketbus bus, ServiceBusClient client, Faults faults) {
        this.bus = bus;
        this.client = client;
        this.faults = faults;
        receiver = client.getQueueReceiver("orders");
        send(client.getQueueSender("orders"), "a");
        client.getQueueSender("carts")
                .sendMessage(message("lamp").sessionId("ann").build());
    }

    @Test
    @Proves("LCK-8")
    void aServiceUpdateTakesOneEntitysLocksWithoutCounting() {
        ServiceBusReceivedMessage held = take(receiver);
        take(client.getQueueReceiver("carts", ANN));

        faults.loseLocks("orders");

        assertThatThrownBy(() -> receiver.completeMessage(held)).isInstanceOf(MessageLockLostException.class);
        assertThat(take(receiver)).hasDeliveryCount(0);
        assertThat(bus).queue("carts").hasLockedMessageCount(1);
        assertThat(faults.injected()).singleElement().asString().endsWith("the locks of 'orders' were taken away");
    }

    @Test
    @Proves("LCK-8")
    void aServiceUpdateReachesSessionsAndSubscriptions() {
        send(client.getTopicSender("events"), "b");
        take(client.getSubscriptionReceiver("events", "audit"));
        ServiceBusReceiver session = client.getQueueReceiver("carts", ANN);
        ServiceBusReceivedMessage held = take(session);

        faults.loseLocks();

        assertThatThrownBy(() -> session.completeMessage(held)).isInstanceOf(SessionLockLostException.class);
        assertThat(take(client.getQueueReceiver("carts", ANN))).hasDeliveryCount(0);
        assertThat(bus).subscription("events", "audit").hasLockedMessageCount(0);
    }

    @Test
    @Proves("LCK-8")
    void aDroppedConnectionFreesItsOwnLocksAndSessionsWithoutCounting() {
        send(client.getQueueSender("orders"), "b");
        ServiceBusReceivedMessage held = take(receiver);
        ServiceBusReceiver session = client.getQueueReceiver("carts", ANN);
        ServiceBusReceivedMessage inSession = take(session);
        ServiceBusReceiver bystander = bus.client().getQueueReceiver("orders");
        ServiceBusReceivedMessage safe = take(bystander);

        faults.dropConnection(client);

        assertThatThrownBy(() -> receiver.completeMessage(held)).isInstanceOf(MessageLockLostException.class);
        assertThatThrownBy(() -> session.completeMessage(inSession)).isInstanceOf(SessionLockLostException.class);
        assertThat(take(receiver)).hasBody("a").hasDeliveryCount(0);
        assertThat(take(client.getQueueReceiver("carts", ANN))).hasDeliveryCount(0);
        bystander.completeMessage(safe);
    }

    @Test
    void droppingAllConnectionsFailsWaitingCallsAndRollsBackTransactions() {
        ServiceBusClient other = ServiceBusClient.fromConnectionString(bus.connectionString());
        CompletableFuture<?> waiting =
                other.getSubscriptionReceiver("events", "audit").receiveMessagesAsync(1, Duration.ofHours(1));
        ServiceBusTransaction transaction = client.beginTransaction();
        client.getQueueSender("orders").sendMessage(message("b").build(), transaction);

        faults.dropConnections();

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(ServiceBusConnectionException.class);
        assertThatThrownBy(transaction::commit).isInstanceOf(ServiceBusException.class);
        assertThat(bus).queue("orders").hasBodies("a");
    }

    @Test
    void anotherNamespacesClientIsRefused() {
        try (Pocketbus other = Pocketbus.create()) {
            assertThatIllegalArgumentException().isThrownBy(() -> faults.dropConnection(other.client()));
        }
    }

    @Test
    @Proves("LCK-10")
    void aConnectionThatIsIdleForTenMinutesLosesItsLocksEvenIfTheyAreRenewed(VirtualTime time) {
        ServiceBusReceivedMessage held = take(receiver);
        new AutoLockRenewer(Duration.ofHours(1)).register(receiver, held);
        faults.closeIdleConnections();
        time.advance(Duration.ofMinutes(9));
        receiver.peekMessages(1);

        time.advance(Duration.ofMinutes(10).minusNanos(1));
        assertThat(bus).queue("orders").hasLockedMessageCount(1);
        time.advance(Duration.ofNanos(1));

        assertThatThrownBy(() -> receiver.completeMessage(held)).isInstanceOf(MessageLockLostException.class);
        assertThat(take(receiver)).hasDeliveryCount(0);
    }

    @Test
    @Proves("LCK-10")
    void withoutTheFaultAnIdleConnectionStaysOpen(VirtualTime time) {
        new AutoLockRenewer(Duration.ofHours(1)).register(receiver, take(receiver));
        faults.closeIdleConnections();
        faults.clear();

        time.advance(Duration.ofMinutes(30));

        assertThat(bus).queue("orders").hasLockedMessageCount(1);
    }

    @Test
    void aProcessorOutlivesIdleCloses(VirtualTime time) {
        faults.closeIdleConnections();
        process(client, "orders", context -> {});
        time.advance(Duration.ofMinutes(35));

        send(client.getQueueSender("orders"), "b");

        assertThat(bus).whenIdle().queue("orders").everCompleted().hasBodies("a", "b");
        assertThat(faults.injected()).hasSize(3);
    }

    @Test
    void aClientThatNobodyClosedCanBeCollected() {
        faults.chaos(0, 0);
        Hooks hooks = Adapters.hooks(bus);
        for (int i = 0; i < 100; i++) {
            send(bus.client().getQueueSender("orders"), "b");
        }

        Waiting.eventually(() -> {
            System.gc();
            assertThat(hooks.connections()).hasSize(1);
        });
    }
}
