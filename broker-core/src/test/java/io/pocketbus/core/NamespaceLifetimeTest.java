package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.admin.QueueOptions;
import java.lang.ref.WeakReference;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Resetting, purging, closing and connecting by string. */
class NamespaceLifetimeTest extends OrdersFixture {
    @Test
    void resetForgetsMessagesInEveryStateAndTheirLocks() {
        var locked = fillInEveryState();
        bus.reset();

        assertThat(counts().totalMessageCount()).isZero();
        assertThat(counts().sizeInBytes()).isZero();
        assertThrows(MessageLockLostException.class, () -> receiver.abandonMessage(locked));
        time.advance(Duration.ofDays(2));
        assertThat(counts().totalMessageCount()).isZero();
    }

    @Test
    void entitiesTimeHandlesAndWaitingReceiversSurviveAReset() {
        time.advance(HOUR);
        var waiting = receiver.receiveMessagesAsync(1, HOUR);
        bus.reset();

        send("a");
        assertThat(only(waiting.join()).enqueuedTime()).isEqualTo(START.plus(HOUR));
    }

    @Test
    void aReceiverThatPeekedBeforeAResetSeesNewMessages() {
        send("a", "b");
        assertThat(receiver.peekMessages(10)).hasSize(2);
        bus.reset();
        send("c");
        assertThat(only(receiver.peekMessages(10)).bodyAsString()).isEqualTo("c");
    }

    @Test
    void resetForgetsDuplicateHistoryAndSessions() {
        bus.admin()
                .createQueue(
                        "steps",
                        QueueOptions.builder()
                                .requiresSession(true)
                                .requiresDuplicateDetection(true)
                                .build());
        var message =
                ServiceBusMessage.builder().messageId("same").sessionId("s").build();
        var session = ReceiverOptions.builder().sessionId("s").build();
        client.getQueueSender("steps").sendMessage(message);
        client.getQueueReceiver("steps", session).session().setState(new byte[] {1});
        bus.reset();

        client.getQueueSender("steps").sendMessage(message);
        var holder = client.getQueueReceiver("steps", session);
        assertThat(holder.session().getState()).isNull();
        assertThat(next(holder).messageId()).isEqualTo("same");
    }

    @Test
    void purgeEmptiesOneEntityAndItsDeadLettersHaveTheirOwnPath() {
        bus.admin().createQueue("other");
        client.getQueueSender("other").sendMessage(ServiceBusMessage.of("kept"));
        var locked = fillInEveryState();

        assertThat(bus.purge("ORDERS")).isEqualTo(4);
        assertThat(bus.purge("orders/$DeadLetterQueue")).isEqualTo(1);
        assertThat(counts().totalMessageCount()).isZero();
        assertThrows(MessageLockLostException.class, () -> receiver.completeMessage(locked));
        assertThat(next(client.getQueueReceiver("other")).bodyAsString()).isEqualTo("kept");
        assertThrows(MessagingEntityNotFoundException.class, () -> bus.purge("missing"));
    }

    @Test
    void closingWakesReceiversAndRefusesFurtherUse() {
        var admin = bus.admin();
        var waiting = receiver.receiveMessagesAsync(1, HOUR);
        bus.close();
        bus.close();

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(IllegalStateException.class);
        assertThrows(IllegalStateException.class, () -> send("a"));
        assertThrows(IllegalStateException.class, admin::listQueues);
        assertThrows(IllegalStateException.class, bus::client);
    }

    @Test
    void closingOneClientOrAdministrationClientLeavesTheOthers() {
        bus.client().close();
        bus.admin().close();
        send("a");
        assertThat(counts().activeMessageCount()).isEqualTo(1);
    }

    @Test
    void aConnectionStringLeadsToItsOwnNamespaceEvenIfAnotherHasTheSameName() {
        try (Pocketbus first = Pocketbus.builder().name("shop").build();
                Pocketbus second = Pocketbus.builder().name("shop").build()) {
            first.admin().createQueue("orders");
            second.admin().createQueue("orders");
            assertThat(first.connectionString())
                    .isEqualTo(first.connectionString())
                    .isNotEqualTo(second.connectionString());

            ServiceBusClient.fromConnectionString(first.connectionString())
                    .getQueueSender("orders")
                    .sendMessage(ServiceBusMessage.of("a"));
            assertThat(first.admin().getQueueRuntimeProperties("orders").activeMessageCount())
                    .isEqualTo(1);
            assertThat(second.admin().getQueueRuntimeProperties("orders").activeMessageCount())
                    .isZero();
        }
    }

    @Test
    void aConnectionStringWorksUntilTheNamespaceCloses() {
        String connectionString = bus.connectionString();
        bus.reset();
        send("a");
        assertThat(next(ServiceBusClient.fromConnectionString(connectionString).getQueueReceiver("orders"))
                        .bodyAsString())
                .isEqualTo("a");

        bus.close();
        assertThatThrownBy(() -> ServiceBusClient.fromConnectionString(connectionString))
                .hasMessageContaining("closed");
    }

    @Test
    void virtualTimeDoesNotKeepAClosedNamespaceAlive() {
        WeakReference<?> renewed = renewInANamespaceThatCloses();

        Awaitility.await().pollInSameThread().until(() -> {
            System.gc();
            return renewed.refersTo(null);
        });
        assertThat(time.now()).isEqualTo(START);
    }

    private WeakReference<?> renewInANamespaceThatCloses() {
        try (Pocketbus closing = Pocketbus.builder().time(time).build()) {
            closing.admin().createQueue("orders");
            closing.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"));
            var from = closing.client().getQueueReceiver("orders");
            ServiceBusReceivedMessage message = next(from);
            new AutoLockRenewer().register(from, message);
            return new WeakReference<>(message);
        }
    }

    /** Leaves a locked, a deferred, a dead, an active and a scheduled message, and returns the first. */
    private ServiceBusReceivedMessage fillInEveryState() {
        send("locked", "deferred", "dead", "active");
        sender.scheduleMessage(ServiceBusMessage.of("scheduled"), START.plus(Duration.ofDays(1)));
        var locked = next(receiver);
        receiver.deferMessage(next(receiver));
        receiver.deadLetterMessage(next(receiver));
        assertThat(counts().totalMessageCount()).isEqualTo(5);
        return locked;
    }
}
