package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.azure.messaging.servicebus.ServiceBusFailureReason;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.models.AbandonOptions;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import com.azure.messaging.servicebus.models.ServiceBusReceiveMode;
import com.azure.messaging.servicebus.models.SubQueue;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SendAndReceiveTest extends SdkFixture {
    @Test
    void aMessageIsSentReceivedAndCompleted() {
        sender("orders").sendMessage(new ServiceBusMessage("a"));
        var receiver = receiver("orders");

        var message = receive(receiver);
        receiver.complete(message);

        assertThat(message.getBody()).hasToString("a");
        assertThat(message.getDeliveryCount()).isZero();
        assertThat(message.getSequenceNumber()).isEqualTo(1);
        assertThat(message.getEnqueuedTime().toInstant()).isEqualTo(START);
        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void aBatchThatTheSdkFilledToTheBrimArrivesInOrder() {
        var sender = sender("orders");
        var batch = sender.createMessageBatch();
        List<String> sent = new ArrayList<>();
        for (int i = 0; ; i++) {
            var message = new ServiceBusMessage("m" + i);
            message.getApplicationProperties().putAll(Map.of("a", 1, "b", 2, "c", 3));
            if (!batch.tryAddMessage(message)) {
                break;
            }
            sent.add("m" + i);
        }

        sender.sendMessages(batch);

        var arrived = bus.client().getQueueReceiver("orders").receiveMessages(4_500, Duration.ZERO);
        assertThat(arrived).extracting(message -> message.bodyAsString()).isEqualTo(sent);
    }

    @Test
    void receiveAndDeleteLeavesNothingToSettle() {
        given("orders", "a", "b");
        var receiver = closing(receiving("orders")
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .buildClient());

        assertThat(bodies(receive(receiver, 2))).containsExactly("a", "b");
        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void aMessageLargerThanAFrameSurvives() {
        byte[] body = new byte[250_000];
        new Random(1).nextBytes(body);
        sender("orders").sendMessage(new ServiceBusMessage(body));

        assertThat(receive(receiver("orders")).getBody().toBytes()).isEqualTo(body);
    }

    @Test
    void abandoningCountsADeliveryAndKeepsThePropertiesTypes() {
        given("orders", "a");
        var receiver = receiver("orders");

        receiver.abandon(
                receive(receiver),
                new AbandonOptions().setPropertiesToModify(Map.of("tries", 1, "at", Date.from(START))));

        var again = receive(receiver);
        assertThat(again.getDeliveryCount()).isEqualTo(1);
        assertThat(again.getApplicationProperties()).isEqualTo(Map.of("tries", 1, "at", Date.from(START)));
    }

    @Test
    void aDeadLetterIsReadFromTheSubQueueWithItsReason() {
        given("orders", "a");
        var receiver = receiver("orders");

        receiver.deadLetter(
                receive(receiver),
                new DeadLetterOptions()
                        .setDeadLetterReason("Bad")
                        .setDeadLetterErrorDescription("No customer")
                        .setPropertiesToModify(Map.of("at", Date.from(START))));

        var dead = receive(
                closing(receiving("orders").subQueue(SubQueue.DEAD_LETTER_QUEUE).buildClient()));
        assertThat(dead.getDeadLetterReason()).isEqualTo("Bad");
        assertThat(dead.getDeadLetterErrorDescription()).isEqualTo("No customer");
        assertThat(dead.getApplicationProperties()).containsEntry("at", Date.from(START));
    }

    @Test
    void aFailedForwardIsReadFromTheTransferDeadLetterQueue() {
        admin.createQueue("inbox", QueueOptions.builder().forwardTo("orders").build());
        admin.deleteQueue("orders");
        sender("inbox").sendMessage(new ServiceBusMessage("a"));

        var receiver = closing(
                receiving("inbox").subQueue(SubQueue.TRANSFER_DEAD_LETTER_QUEUE).buildClient());

        assertThat(receive(receiver).getBody()).hasToString("a");
    }

    @Test
    void aTopicsMessageReachesItsSubscription() {
        admin.createTopic("shop/events");
        admin.createSubscription("shop/events", "audit");

        closing(sdk.sender().topicName("shop/events").buildClient()).sendMessage(new ServiceBusMessage("a"));

        var receiver = closing(sdk.receiver()
                .topicName("shop/events")
                .subscriptionName("audit")
                .buildClient());
        assertThat(receive(receiver).getBody()).hasToString("a");
    }

    @Test
    void aLocksDeadlineIsTheRealNowPlusItsRemainingTime() {
        given("orders", "a");

        var message = receive(receiver("orders"));

        assertThat(message.getLockedUntil().toInstant())
                .isCloseTo(Instant.now().plus(LOCK), within(20, ChronoUnit.SECONDS));
    }

    @Test
    @Proves("LCK-1")
    void aLockExpiresInVirtualTime() {
        given("orders", "a");
        var receiver = receiver("orders");
        var first = receive(receiver);

        time.advance(LOCK);

        assertFails(ServiceBusFailureReason.MESSAGE_LOCK_LOST, () -> receiver.complete(first));
        assertThat(receive(receiver).getDeliveryCount()).isEqualTo(1);
    }

    @Test
    void aMessageThatArrivesAfterAReceiveGaveUpIsReleasedUncounted() {
        var receiver = receiver("orders");
        given("orders", "warm-up");
        receiver.complete(receive(receiver));
        assertThat(receiver.receiveMessages(1, Duration.ofMillis(200))).isEmpty();

        given("orders", "a");

        assertThat(receive(receiver("orders")).getDeliveryCount()).isZero();
    }

    @Test
    @Proves("LCK-9")
    void closingLeavesTheLocksToExpire() {
        given("orders", "a");
        var sameConnection = receiver("orders");
        var receiver = receiver("orders");
        receive(receiver);

        receiver.close();
        sameConnection.peekMessage();

        var local = bus.client().getQueueReceiver("orders");
        assertThat(local.receiveMessages(1, Duration.ZERO)).isEmpty();
        time.advance(LOCK);
        assertThat(local.receiveMessages(1, Duration.ZERO).get(0).deliveryCount())
                .isEqualTo(1);
    }

    @Test
    void theAsynchronousClientsSendAndReceive() {
        var sender = closing(sdk.sender().queueName("orders").buildAsyncClient());
        var receiver = closing(
                receiving("orders").disableAutoComplete().prefetchCount(10).buildAsyncClient());
        List<String> sent = IntStream.range(0, 100).mapToObj(i -> "m" + i).toList();

        var received = receiver.receiveMessages()
                .concatMap(message -> receiver.complete(message).thenReturn(message))
                .take(sent.size())
                .collectList()
                .toFuture();
        sender.sendMessages(sent.stream().map(ServiceBusMessage::new).toList()).block(PATIENCE);

        assertThat(bodies(received.join())).isEqualTo(sent);
        assertThat(stored("orders")).isEmpty();
    }
}
