package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageBatch;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.core.Tier;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Numbering, fan-out, lists and batches. */
class SendingTest extends Behaviour {
    private static final ServiceBusMessage LARGE = ServiceBusMessage.of(new byte[100 * 1024]);

    @OnEachKind
    @Proves("SND-1")
    void messagesAreNumberedFromOneAndStampedOnArrival(Kind kind) {
        Entity entity = create(kind);
        Instant start = now();
        entity.send("a", "b");
        pass(SHORT);
        Instant later = now();
        entity.send("c");

        var received = expectAll(entity.receiver(), "a", "b", "c");
        assertThat(received)
                .extracting(ServiceBusReceivedMessage::sequenceNumber)
                .containsExactly(1L, 2L, 3L);
        assertTime(received.get(0).enqueuedTime(), start);
        assertTime(received.get(2).enqueuedTime(), later);
    }

    @Test
    @Proves("SND-1")
    void aRefusedSendLeavesNoGap() {
        Entity orders = queue("orders");
        orders.send("a");
        assertThrows(
                ServiceBusException.class,
                () -> orders.send(message("refused").applicationProperty("p", "x".repeat(70_000))));
        orders.send("b");
        assertThat(expectAll(orders.receiver(), "a", "b").get(1).sequenceNumber())
                .isEqualTo(2);
    }

    @Test
    @Proves("SND-2")
    void eachSubscriptionSettlesItsOwnCopy() {
        String topic = topic("events");
        Entity billing = subscription(topic, "billing");
        Entity audit = subscription(topic, "audit");
        billing.send("a");

        var receiver = billing.receiver();
        receiver.abandonMessage(expect(receiver, "a"), Map.of("tried", true));
        receiver.deadLetterMessage(expect(receiver, "a"));

        var copy = expect(audit.receiver(), "a");
        assertThat(copy.deliveryCount()).isZero();
        assertThat(copy.applicationProperties()).isEmpty();
        expectCounts(billing, 0, 1);
        expectCounts(audit, 1, 0);
    }

    @Test
    @Proves("SND-3")
    void aSubscriptionNumbersItsCopiesAndKeepsTheTopicsNumber() {
        String topic = topic("events");
        subscription(topic, "early").send("a", "b");
        Entity late = subscription(topic, "late");
        late.send("c");

        var copy = expect(late.receiver(), "c");
        assertThat(copy.sequenceNumber()).isEqualTo(1);
        assertThat(copy.enqueuedSequenceNumber()).isEqualTo(3);
    }

    @Test
    @Proves("SND-4")
    void aTopicKeepsNothingForALaterSubscription() {
        String topic = topic("events");
        client().getTopicSender(topic).sendMessage(ServiceBusMessage.of("unheard"));
        expectNothing(subscription(topic, "late").receiver());
        assertThat(admin().getTopicRuntimeProperties(topic).sizeInBytes()).isZero();
    }

    @OnEachKind
    @Proves("SND-5")
    void listsAndBatchesAreStoredInOrder(Kind kind) {
        Entity entity = create(kind);
        entity.sender().sendMessages(List.of(ServiceBusMessage.of("a"), ServiceBusMessage.of("b")));
        ServiceBusMessageBatch batch = entity.sender().createMessageBatch();
        batch.addMessage(ServiceBusMessage.of("c"));
        batch.addMessage(ServiceBusMessage.of("d"));
        entity.sender().sendMessages(batch);

        expectAll(entity.receiver(), "a", "b", "c", "d");
    }

    @OnEachKind
    @Proves("SND-5")
    void oneBadMessageFailsTheWholeList(Kind kind) {
        Entity entity = create(kind);
        var bad = message("bad").applicationProperty("p", "x".repeat(70_000)).build();
        assertThrows(
                ServiceBusException.class,
                () -> entity.sender().sendMessages(List.of(ServiceBusMessage.of("good"), bad)));
        expectNothing(entity.receiver());
    }

    @Test
    @Proves("SND-6")
    void aListThatDoesNotFitOneBatchIsRefused() {
        needs(Tier.STANDARD);
        Entity orders = queue("orders");
        assertThrows(
                MessageSizeExceededException.class, () -> orders.sender().sendMessages(List.of(LARGE, LARGE, LARGE)));
        expectCounts(orders, 0, 0);
    }

    @Test
    @Proves("SND-7")
    void aFullBatchDeclinesAMessageAndCanStillBeSent() {
        needs(Tier.STANDARD);
        Entity orders = queue("orders");
        ServiceBusMessageBatch batch = orders.sender().createMessageBatch();
        assertThat(batch.tryAddMessage(LARGE)).isTrue();
        assertThat(batch.tryAddMessage(LARGE)).isTrue();
        assertThat(batch.tryAddMessage(LARGE)).isFalse();
        assertThrows(MessageSizeExceededException.class, () -> batch.addMessage(LARGE));

        orders.sender().sendMessages(batch);
        expectCounts(orders, 2, 0);
    }

    @Test
    @Proves("SND-7")
    void aBatchHoldsAtMost4500Messages() {
        needs(Tier.PREMIUM);
        ServiceBusMessageBatch batch = queue("orders").sender().createMessageBatch();
        ServiceBusMessage tiny = message("").messageId("1").build();
        for (int i = 0; i < 4500; i++) {
            batch.addMessage(tiny);
        }
        assertThat(batch.tryAddMessage(tiny)).isFalse();
    }

    @Test
    @Proves("SND-8")
    void anEmptyListOrBatchDoesNothing() {
        Entity orders = queue("orders");
        orders.sender().sendMessages(List.of());
        orders.sender().sendMessages(orders.sender().createMessageBatch());
        orders.send("a");
        assertThat(expect(orders.receiver(), "a").sequenceNumber()).isEqualTo(1);
    }
}
