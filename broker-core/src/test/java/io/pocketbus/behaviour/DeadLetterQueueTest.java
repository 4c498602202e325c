package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.core.Dialect;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dead-letter queue: its paths, its restrictions and the broker's own reasons. */
class DeadLetterQueueTest extends Behaviour {
    @OnEachKind
    @Proves("DLQ-1")
    void everyEntityHasADeadLetterQueueWithoutAsking(Kind kind) {
        Entity entity = create(kind);
        expectNothing(entity.deadLetterReceiver());
        sendAndDeadLetter(entity, message("a"));
        expect(entity.deadLetterReceiver(), "a");
    }

    @Test
    @Proves("DLQ-1")
    void itCannotBeManagedApartAndATopicHasNone() {
        Entity orders = queue("orders");
        sendAndDeadLetter(orders, message("a"));
        String path = orders.name() + "/$deadletterqueue";
        var ofTopic = entity(topic("events"), null).deadLetterReceiver();

        assertThrows(IllegalArgumentException.class, () -> admin().createQueue(path));
        assertThatThrownBy(() -> admin().deleteQueue(path))
                .isInstanceOfAny(IllegalArgumentException.class, MessagingEntityNotFoundException.class);
        assertThrows(ServiceBusException.class, () -> tryToReceive(ofTopic));
        expectCounts(orders, 0, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "QUEUE, /$deadletterqueue",
        "QUEUE, /$DeadLetterQueue",
        "SUBSCRIPTION, /Subscriptions/audit/$deadletterqueue",
        "SUBSCRIPTION, /subscriptions/AUDIT/$DEADLETTERQUEUE"
    })
    @Proves("DLQ-2")
    void itCanBeReadByItsPathInAnyCase(Kind kind, String suffix) {
        Entity entity = create(kind);
        sendAndDeadLetter(entity, message("a"));
        expect(client().getQueueReceiver(entity.name() + suffix), "a");
    }

    @Test
    @Proves("DLQ-2")
    void theTransferDeadLetterQueueIsAnotherPlace() {
        Entity orders = queue("orders");
        sendAndDeadLetter(orders, message("a"));
        expectNothing(client().getQueueReceiver(orders.name() + "/$Transfer/$DeadLetterQueue"));
    }

    @Test
    @Proves("DLQ-3")
    void itCannotBeSentTo() {
        Entity orders = queue("orders");
        assertNotAllowed(() -> entity(orders.name() + "/$deadletterqueue", null).send("a"));
        expectCounts(orders, 0, 0);
    }

    @OnEachKind
    @Proves("DLQ-3")
    void aDeadLetterCannotBeDeadLetteredAgain(Kind kind) {
        Entity entity = create(kind);
        sendAndDeadLetter(entity, message("a"));
        var receiver = entity.deadLetterReceiver();
        var message = expect(receiver, "a");
        assertNotAllowed(() -> receiver.deadLetterMessage(message));
        expectCounts(entity, 0, 1);
    }

    @OnEachKind
    @Proves("DLQ-4")
    void aDeadLetterOutlivesItsTimeAndCanBeDeferredAndCompleted(Kind kind) {
        Entity entity = create(kind);
        sendAndDeadLetter(entity, message("a").timeToLive(SHORT));
        pass(SHORT);

        var receiver = entity.deadLetterReceiver();
        var message = expect(receiver, "a");
        receiver.deferMessage(message);
        expectNothing(receiver);
        receiver.completeMessage(receiver.receiveDeferredMessages(List.of(message.sequenceNumber()))
                .get(0));
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves("DLQ-5")
    void theCountStandsStillOnceAMessageIsDeadLettered(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT).maxDeliveryCount(2));
        entity.send("a");
        var receiver = entity.receiver();
        receiver.abandonMessage(expect(receiver, "a"));
        receiver.deadLetterMessage(expect(receiver, "a"));

        var deadLetters = entity.deadLetterReceiver();
        var first = expect(deadLetters, "a");
        deadLetters.abandonMessage(first);
        var second = expect(deadLetters, "a");
        pass(SHORT);
        var third = expect(deadLetters, "a");
        assertThat(List.of(first, second, third))
                .extracting(ServiceBusReceivedMessage::deliveryCount)
                .containsOnly(1);
    }

    @OnEachKind
    @Proves("DLQ-6")
    void aDeadLetterKeepsItsNumberTimeAndContent(Kind kind) {
        Entity entity = create(kind);
        entity.send("other");
        entity.send(message("a").messageId("id").applicationProperty("size", 3));
        var receiver = entity.receiver();
        var original = expectAll(receiver, "other", "a").get(1);
        pass(SHORT);
        receiver.deadLetterMessage(original);

        var dead = expect(entity.deadLetterReceiver(), "a");
        assertThat(dead.sequenceNumber()).isEqualTo(2);
        assertThat(dead.enqueuedTime()).isEqualTo(original.enqueuedTime());
        assertThat(dead.messageId()).isEqualTo("id");
        assertThat(dead.applicationProperties()).containsEntry("size", 3);
    }

    @Test
    @Proves("DLQ-6")
    void messagesDeadLetteredOutOfOrderAreAllFoundByNumber() {
        Entity orders = queue("orders");
        orders.send("a", "b", "c");
        var receiver = orders.receiver();
        var held = receive(receiver, 3);
        List.of(2, 0, 1).forEach(index -> receiver.deadLetterMessage(held.get(index)));

        assertThat(bodies(orders.deadLetterReceiver().peekMessages(10))).containsExactly("a", "b", "c");
        assertThat(bodies(receive(orders.deadLetterReceiver(), 3))).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    @Proves("DLQ-7")
    void reasonAndDescriptionAreApplicationPropertiesToo() {
        Entity orders = queue("orders");
        sendAndDeadLetter(orders, message("a"));
        assertThat(expect(orders.deadLetterReceiver(), "a").applicationProperties())
                .containsOnly(
                        entry("DeadLetterReason", "Broken"), entry("DeadLetterErrorDescription", "No such customer"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "DOCUMENTED | Message couldn't be consumed after maximum delivery attempts.",
                "OBSERVED   | Message could not be consumed after 2 delivery attempts."
            })
    @Proves("DLQ-8")
    void tooManyDeliveriesHaveTheirReason(Dialect dialect, String description) {
        needs(dialect);
        Entity orders = queue("orders", o -> o.maxDeliveryCount(2));
        orders.send("a");
        var receiver = orders.receiver();
        receiver.abandonMessage(expect(receiver, "a"));
        receiver.abandonMessage(expect(receiver, "a"));
        expectDeadLetter(orders, "MaxDeliveryCountExceeded", description);
    }

    @ParameterizedTest
    @CsvSource({
        "DOCUMENTED, The message expired and was dead-lettered.",
        "OBSERVED, The message expired and was dead lettered."
    })
    @Proves({"DLQ-9", "TTL-7"})
    void expiryHasItsReason(Dialect dialect, String description) {
        needs(dialect);
        Entity orders = queue("orders", o -> o.deadLetteringOnMessageExpiration(true));
        orders.send(message("a").timeToLive(SHORT));
        pass(SHORT);
        expectNothing(orders.receiver());
        expectDeadLetter(orders, "TTLExpiredException", description);
    }

    @ParameterizedTest
    @CsvSource({
        "DOCUMENTED, The size quota for this stream exceeded the limit.",
        "OBSERVED, The size quota for this stream has been exceeded."
    })
    @Proves("DLQ-12")
    void propertiesThatGrowPastTheLimitDeadLetterTheMessage(Dialect dialect, String description) {
        needs(dialect);
        Entity orders = queue("orders");
        String large = "x".repeat(30 * 1024);
        orders.send(message("a").applicationProperty("one", large).applicationProperty("two", large));
        var receiver = orders.receiver();
        receiver.abandonMessage(expect(receiver, "a"), Map.of("three", large));
        expectDeadLetter(orders, "HeaderSizeExceeded", description);
    }

    @Test
    @Proves("DLQ-14")
    void aResubmittedDeadLetterIsANewMessageAtTheBack() {
        Entity orders = queue("orders");
        sendAndDeadLetter(orders, message("first"));
        orders.send("second");
        pass(SHORT);
        Instant resubmitted = now();
        orders.sender().sendMessage(expect(orders.deadLetterReceiver(), "first").toMessage());

        var again = expectAll(orders.receiver(), "second", "first").get(1);
        assertThat(again.sequenceNumber()).isEqualTo(3);
        assertTime(again.enqueuedTime(), resubmitted);
    }

    private void sendAndDeadLetter(Entity entity, ServiceBusMessage.Builder message) {
        entity.send(message);
        try (var receiver = entity.receiver()) {
            receiver.deadLetterMessage(receive(receiver, 1).get(0), "Broken", "No such customer");
        }
    }

    private void expectDeadLetter(Entity entity, String reason, String description) {
        var message = expect(entity.deadLetterReceiver(), "a");
        assertThat(message.deadLetterReason()).isEqualTo(reason);
        assertThat(message.deadLetterErrorDescription()).isEqualTo(description);
        expectCounts(entity, 0, 1);
    }
}
