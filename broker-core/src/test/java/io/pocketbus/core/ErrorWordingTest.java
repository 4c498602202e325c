package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An error says what happened and what to do about it. */
class ErrorWordingTest extends OrdersFixture {
    @Test
    void aLostLockSaysWhenItExpiredHowLongLocksLastAndWhatToDo() {
        send("a");
        var message = next(receiver);
        time.advance(HOUR);
        assertThatThrownBy(() -> receiver.completeMessage(message))
                .hasMessageContainingAll("2030-01-01T00:01", "orders", "enew")
                .hasMessageFindingMatch("1 minute|PT1M");
    }

    @Test
    void aLostLockGivesItsLastDeadlineEvenAfterRedelivery() {
        send("a");
        var message = next(receiver);
        time.advance(Duration.ofSeconds(30));
        receiver.renewMessageLock(message);
        time.advance(HOUR);
        next(receiver);
        assertThatThrownBy(() -> receiver.completeMessage(message)).hasMessageContaining("2030-01-01T00:01:30");
    }

    @Test
    void aLockThatWasTakenAwayDoesNotClaimToHaveExpired() {
        send("a");
        var message = next(receiver);
        bus.admin()
                .updateQueue(
                        "orders", QueueOptions.builder().maxDeliveryCount(3).build());
        assertThatThrownBy(() -> receiver.completeMessage(message))
                .isInstanceOf(MessageLockLostException.class)
                .hasMessageNotContaining("expired at");
    }

    @Test
    void anUnknownQueueNamesTheNearestOne() {
        bus.admin().createQueue("invoices");
        assertThatThrownBy(() -> next(client.getQueueReceiver("ordrs")))
                .hasMessageContainingAll("ordrs", "orders")
                .hasMessageNotContaining("invoices");
        assertThatThrownBy(() -> bus.admin().getQueue("invoice")).hasMessageContaining("invoices");
    }

    @Test
    void anUnknownSubscriptionNamesTheNearestOne() {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "billing");
        assertThatThrownBy(() -> next(client.getSubscriptionReceiver("events", "biling")))
                .hasMessageContainingAll("biling", "billing");
    }

    @Test
    void receivingFromATopicPointsToSubscriptions() {
        bus.admin().createTopic("events");
        assertThatThrownBy(() -> next(client.getQueueReceiver("events")))
                .hasMessageContainingAll("events", "topic", "ubscription");
    }

    @Test
    void anOversizedMessageNamesTheLimit() {
        assertThatThrownBy(() -> sender.sendMessage(ServiceBusMessage.of(new byte[300_000])))
                .hasMessageFindingMatch("262,?144|256 KB");
    }

    @Test
    void aDisabledQueueNamesItsStatus() {
        bus.admin()
                .updateQueue(
                        "orders",
                        QueueOptions.builder()
                                .status(EntityStatus.SEND_DISABLED)
                                .build());
        assertThatThrownBy(() -> send("a"))
                .hasMessageContaining("orders")
                .hasMessageFindingMatch("SendDisabled|SEND_DISABLED");
    }

    @Test
    void aSettingThatCannotChangeIsNamed() {
        var withSessions = QueueOptions.builder().requiresSession(true).build();
        assertThatThrownBy(() -> bus.admin().updateQueue("orders", withSessions))
                .hasMessageContaining("requiresSession");
    }

    @Test
    void aMissingDeferredMessageIsNamedByItsNumber() {
        assertThatThrownBy(() -> receiver.receiveDeferredMessages(List.of(4711L)))
                .hasMessageContainingAll("4711", "orders");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a = 1 && b = 2", "a = 1 || b = 2", "!(a = 1)"})
    void aFilterWithJavasLogicalOperatorsIsToldTheWords(String filter) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Rules.matches(filter, ServiceBusMessage.of("a")))
                .withMessageContaining("expected the word AND, OR or NOT");
    }

    @Test
    void aLostLockLeadsWithAzuresWords() {
        send("a");
        var message = next(receiver);
        time.advance(HOUR);

        assertThatThrownBy(() -> receiver.completeMessage(message))
                .hasMessageStartingWith("The lock supplied is invalid.");
    }

    @Test
    void theWrongKindOfReceiverIsRefusedInAzuresWords() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        bus.admin()
                .createQueue(
                        "source", QueueOptions.builder().forwardTo("orders").build());
        ReceiverOptions session = ReceiverOptions.builder().sessionId("s").build();

        assertThatThrownBy(() -> next(client.getQueueReceiver("steps")))
                .hasMessageStartingWith(
                        "It is not possible for an entity that requires sessions to create a non-sessionful message receiver.")
                .hasMessageNotContaining("()");
        assertThatThrownBy(() -> client.getQueueReceiver("orders", session))
                .hasMessageStartingWith(
                        "A sessionful message receiver cannot be created on an entity that does not require sessions.");
        assertThatThrownBy(() -> next(client.getQueueReceiver("source")))
                .hasMessageStartingWith("Cannot create a message receiver on an entity with auto-forwarding enabled.");
    }

    @Test
    void aHeldOrLostSessionIsRefusedInAzuresWords() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        ReceiverOptions session = ReceiverOptions.builder().sessionId("s").build();
        var holder = client.getQueueReceiver("steps", session);

        assertThatThrownBy(() -> client.getQueueReceiver("steps", session))
                .hasMessageStartingWith(
                        "The requested session 's' cannot be accepted. It may be locked by another receiver.");
        time.advance(HOUR);
        assertThatThrownBy(() -> holder.session().getState()).hasMessageStartingWith("The session lock has expired");
    }
}
