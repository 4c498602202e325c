package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.admin.SubscriptionOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuturesTest extends ClientsFixture {
    @ParameterizedTest
    @EnumSource(ServiceBusReceiveMode.class)
    void aFutureThatIsEndedEarlyLeavesTheMessageForTheVeryNextPoll(ServiceBusReceiveMode mode) {
        var receiver = receiver(ReceiverOptions.builder().receiveMode(mode));
        var deleting = receiver(ReceiverOptions.builder().receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE));
        var sender = client.getQueueSender("orders");
        List<Function<CompletableFuture<List<ServiceBusReceivedMessage>>, Object>> endings = List.of(
                future -> future.cancel(true),
                future -> future.orTimeout(1, TimeUnit.NANOSECONDS),
                future -> future.completeOnTimeout(List.of(), 1, TimeUnit.NANOSECONDS));
        for (int round = 0; round < 600; round++) {
            var pending = receiver.receiveMessagesAsync(1, HOUR);
            sender.sendMessage(ServiceBusMessage.of("a"));
            var unused = endings.get(round % endings.size()).apply(pending);
            var all =
                    new ArrayList<>(pending.exceptionally(failure -> List.of()).join());
            all.addAll(deleting.receiveMessages(5, Duration.ZERO));
            assertThat(all).extracting(ServiceBusReceivedMessage::deliveryCount).containsExactly(0);
        }
    }

    @Test
    void aSubscriptionsSessionIsAcceptedRenewedAndGivenStateThroughFutures() {
        bus.admin().createTopic("events");
        var withSessions = SubscriptionOptions.builder().requiresSession(true).build();
        bus.admin().createSubscription("events", "all", withSessions);
        var anySession = ReceiverOptions.builder().nextAvailableSession().build();
        var accepting = client.getSubscriptionReceiverAsync("events", "all", anySession);

        var sender = client.getTopicSender("events");
        var batch = sender.createMessageBatchAsync().join();
        batch.addMessage(ServiceBusMessage.builder().sessionId("a").build());
        sender.sendMessages(batch);
        var session = accepting.join().session();
        assertThat(client.listSubscriptionSessions("events", "all")).containsExactly("a");

        time.advance(SECOND);
        assertThat(session.renewLockAsync().join()).isEqualTo(time.now().plus(MINUTE));

        session.setStateAsync(new byte[] {1}).join();
        var transaction = client.beginTransaction();
        session.setStateAsync(new byte[] {2}, transaction).join();
        transaction.rollbackAsync().join();
        assertThat(session.getStateAsync().join()).containsExactly(1);
    }

    @Test
    void aCallbackMayBlockAndUseTheBrokerWithoutHoldingUpTheSender() {
        CompletableFuture<Void> sendReturned = new CompletableFuture<>();
        var receiver = receiver();
        var settled = receiver.receiveMessagesAsync(1, HOUR).thenAccept(messages -> {
            sendReturned.join();
            receiver.completeMessage(messages.get(0));
        });
        send("a");
        sendReturned.complete(null);
        settled.join();
        assertThat(remaining("orders")).isZero();
    }

    @Test
    void aCancelledWaitForASessionLeavesItFree() {
        var anySession = ReceiverOptions.builder().nextAvailableSession().build();
        for (int round = 0; round < 100; round++) {
            var pending = client.getQueueReceiverAsync("steps", anySession);
            sendInSession("s", "a");
            try (var receiver = pending.cancel(false)
                    ? client.getQueueReceiver(
                            "steps", ReceiverOptions.builder().sessionId("s").build())
                    : pending.join()) {
                receiver.completeMessage(next(receiver));
            }
        }
        assertThat(remaining("steps")).isZero();
    }

    @Test
    void theBrokersRefusalComesThroughTheFutureAndAMistakeIsThrown() {
        var missing = client.getQueueSender("missing");
        var refused = missing.sendMessageAsync(ServiceBusMessage.of("a"));
        assertThat(refused.handle((done, failure) -> failure).join())
                .isInstanceOf(MessagingEntityNotFoundException.class);
        assertThatThrownBy(() -> receiver().receiveMessagesAsync(0, HOUR).join())
                .isInstanceOf(IllegalArgumentException.class);
        missing.close();
        assertThatThrownBy(() ->
                        missing.sendMessageAsync(ServiceBusMessage.of("a")).join())
                .isInstanceOf(IllegalStateException.class);
    }
}
