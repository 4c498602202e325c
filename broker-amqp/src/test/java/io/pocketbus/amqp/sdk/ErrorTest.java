package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.messaging.servicebus.ServiceBusFailureReason;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.administration.models.CreateRuleOptions;
import com.azure.messaging.servicebus.administration.models.SqlRuleFilter;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrorTest extends SdkFixture {
    @Override
    Pocketbus.Builder configure(Pocketbus.Builder builder) {
        return builder.memoryBudget(1024 * 1024);
    }

    @Test
    void aMissingEntityIsNotFoundOnEveryKindOfLinkAndIsNotRetried() {
        sdk.retryOptions(new AmqpRetryOptions().setMaxRetries(3).setDelay(Duration.ofMinutes(1)));
        var reason = ServiceBusFailureReason.MESSAGING_ENTITY_NOT_FOUND;

        assertFails(reason, () -> sender("nowhere").sendMessage(new ServiceBusMessage("a")));
        assertFails(reason, () -> receive(receiver("nowhere")));
        assertFails(reason, () -> receiver("nowhere").peekMessage());
    }

    @Test
    void deletingAnEntityFailsItsWaitingReceiver() {
        given("orders", "a");
        var receiver = closing(receiving("orders").buildAsyncClient());
        var rest = receiver.receiveMessages().collectList().toFuture();
        await().until(() -> stored("orders").isEmpty());

        admin.deleteQueue("orders");

        assertFails(ServiceBusFailureReason.MESSAGING_ENTITY_NOT_FOUND, rest::join);
    }

    @Test
    void aDisabledEntityRefusesSendsAndReceives() {
        admin.updateQueue(
                "orders", QueueOptions.builder().status(EntityStatus.DISABLED).build());

        var reason = ServiceBusFailureReason.MESSAGING_ENTITY_DISABLED;
        assertFails(reason, () -> sender("orders").sendMessage(new ServiceBusMessage("a")));
        assertFails(reason, () -> receive(receiver("orders")));
    }

    @Test
    void oversizedPropertiesExceedTheSize() {
        var message = new ServiceBusMessage("a");
        message.getApplicationProperties().put("large", "x".repeat(40_000));

        assertFails(
                ServiceBusFailureReason.MESSAGE_SIZE_EXCEEDED,
                () -> sender("orders").sendMessage(message));
    }

    @Test
    void aFullNamespaceExceedsItsQuota() {
        var sender = sender("orders");

        assertFails(ServiceBusFailureReason.QUOTA_EXCEEDED, () -> {
            for (int i = 0; i < 10; i++) {
                sender.sendMessage(new ServiceBusMessage(new byte[200_000]));
            }
        });
    }

    @Test
    void renewingAnExpiredLockIsALostLock() {
        given("orders", "a");
        var receiver = receiver("orders");
        var message = receive(receiver);
        time.advance(LOCK);

        assertFails(ServiceBusFailureReason.MESSAGE_LOCK_LOST, () -> receiver.renewMessageLock(message));
    }

    @Test
    void theSdkTurnsAMissingDeferredMessageIntoNothing() {
        assertThat(receiver("orders").receiveDeferredMessageBatch(List.of(7L))).isEmpty();
    }

    @Test
    void aRuleIsRefusedIfItExistsOrDoesNotParse() {
        admin.createTopic("events");
        admin.createSubscription("events", "audit");
        var rules = closing(
                sdk.ruleManager().topicName("events").subscriptionName("audit").buildClient());

        assertFails(
                ServiceBusFailureReason.MESSAGING_ENTITY_ALREADY_EXISTS,
                () -> rules.createRule("$Default", new CreateRuleOptions()));
        assertFails(
                ServiceBusFailureReason.GENERAL_ERROR,
                () -> rules.createRule("bad", new CreateRuleOptions(new SqlRuleFilter("total >"))));
    }

    @Test
    void aPlainReceiverOfASessionQueueIsNotAllowed() {
        assertThatThrownBy(() -> receive(receiver("chats")))
                .hasStackTraceContaining("UnsupportedOperationException")
                .hasStackTraceContaining("requires sessions");
    }

    @Test
    void theTextsThatProgramsMatchOnAreAzures() {
        given("orders", "a");
        var receiver = receiver("orders");
        var message = receive(receiver);
        time.advance(LOCK);

        assertThatThrownBy(() -> receiver.complete(message)).hasMessageContaining("The lock supplied is invalid");
        assertThatThrownBy(() -> receive(receiver("chats")))
                .hasStackTraceContaining("It is not possible for an entity that requires sessions to create a"
                        + " non-sessionful message receiver");
    }
}
