package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ClientOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Settlement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the engine does for one connection as a whole: losing it, and tying it to one entity. */
class ConnectionTest {
    private static final Duration LOCK = Duration.ofMinutes(1);

    private final VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
    private Pocketbus bus;

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    @Proves("LCK-12")
    void observedLetsTheLocksOfALostSocketRunOutAndCount() {
        ServiceBusClient client = open(Dialect.OBSERVED);
        client.getQueueReceiver("orders").receiveMessages(1, Duration.ZERO);

        Plumbing.connectionOf(client).lose();

        assertThat(poll("orders")).isEmpty();
        time.advance(LOCK);
        assertThat(poll("orders")).singleElement().matches(message -> message.deliveryCount() == 1);
    }

    @Test
    @Proves("LCK-12")
    void observedLetsAnotherConnectionSettleThemByTheirTokens() {
        ServiceBusClient client = open(Dialect.OBSERVED);
        UUID token = client.getQueueReceiver("orders")
                .receiveMessages(1, Duration.ZERO)
                .get(0)
                .lockToken();
        Plumbing.connectionOf(client).lose();

        ReceiverLink link =
                Adapters.connect(bus).openReceiver(EntityPath.parse("orders"), ServiceBusReceiveMode.PEEK_LOCK);
        link.settle(link.findLocked(token), Settlement.COMPLETE, null).join();

        assertThat(bus.inspect("orders")).isEmpty();
    }

    @Test
    @Proves("LCK-12")
    void documentedFreesThemUncounted() {
        ServiceBusClient client = open(Dialect.DOCUMENTED);
        client.getQueueReceiver("orders").receiveMessages(1, Duration.ZERO);

        Plumbing.connectionOf(client).lose();

        assertThat(poll("orders")).singleElement().matches(message -> message.deliveryCount() == 0);
    }

    @ParameterizedTest
    @EnumSource
    @Proves("LCK-12")
    void aLostSocketEndsItsSessionsAndTransactions(Dialect dialect) {
        ServiceBusClient client = open(dialect);
        ReceiverOptions session = ReceiverOptions.builder().sessionId("s").build();
        client.getQueueReceiver("steps", session);
        client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("b"), client.beginTransaction());

        Plumbing.connectionOf(client).lose();

        assertThat(bus.client().getQueueReceiver("steps", session).session().sessionId())
                .isEqualTo("s");
        assertThat(bus.count(Kind.ROLLED_BACK)).isOne();
    }

    @Test
    @Proves("TXN-7")
    void aCrossEntityClientSendsAnywhereButReceivesOnlyWhereItBegan() {
        open(Dialect.DOCUMENTED);
        bus.admin().createQueue("other");
        ServiceBusClient client =
                bus.client(ClientOptions.builder().crossEntityTransactions(true).build());
        client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("b"));
        client.getQueueSender("other").sendMessage(ServiceBusMessage.of("c"));

        assertThatThrownBy(() -> client.getQueueReceiver("other").receiveMessages(1, Duration.ZERO))
                .hasMessageStartingWith("Local transactions cannot span multiple top-level entities");
        assertThatThrownBy(() -> client.getQueueReceiver(
                        "steps", ReceiverOptions.builder().sessionId("s").build()))
                .isInstanceOfSatisfying(
                        ServiceBusException.class,
                        refusal -> assertThat(refusal.condition()).isEqualTo("amqp:not-allowed"));
        assertThat(client.getQueueReceiver("orders").receiveMessages(2, Duration.ZERO))
                .hasSize(2);
        assertThat(client.getQueueReceiver("orders/$DeadLetterQueue").peekMessages(1))
                .isEmpty();
    }

    /** Returns a client of a new namespace, whose queue {@code orders} holds one message. */
    private ServiceBusClient open(Dialect dialect) {
        bus = Pocketbus.builder().dialect(dialect).time(time).build();
        bus.admin().createQueue("orders");
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"));
        return bus.client();
    }

    private List<ServiceBusReceivedMessage> poll(String queue) {
        return bus.client().getQueueReceiver(queue).receiveMessages(1, Duration.ZERO);
    }
}
