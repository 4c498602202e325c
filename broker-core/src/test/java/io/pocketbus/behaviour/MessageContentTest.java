package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.core.Tier;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a message carries, and how large it may be. */
class MessageContentTest extends Behaviour {
    @OnEachKind
    @Proves("MSG-1")
    void theBodyIsOpaqueAndMayBeEmpty(Kind kind) {
        Entity entity = create(kind);
        byte[] notText = {0, -1, -128, 10, 13, 0};
        entity.sender().sendMessages(List.of(ServiceBusMessage.of(notText), ServiceBusMessage.of(new byte[0])));

        var received = receive(entity.receiver(), 2);
        assertThat(received.get(0).body()).isEqualTo(notText);
        assertThat(received.get(1).body()).isEmpty();
    }

    @OnEachKind
    @Proves("MSG-1")
    void theSendersFieldsArriveUnchangedAndToRoutesNothing(Kind kind) {
        Entity entity = create(kind);
        Entity other = queue("other");
        entity.send(message("Grüße, 世界")
                .messageId("id")
                .correlationId("cause")
                .subject("Placed")
                .contentType("text/plain")
                .to(other.name())
                .replyTo("answers")
                .replyToSessionId("asker")
                .sessionId("key")
                .partitionKey("key"));

        var message = expect(entity.receiver(), "Grüße, 世界");
        assertThat(message.messageId()).isEqualTo("id");
        assertThat(message.correlationId()).isEqualTo("cause");
        assertThat(message.subject()).isEqualTo("Placed");
        assertThat(message.contentType()).isEqualTo("text/plain");
        assertThat(message.to()).isEqualTo(other.name());
        assertThat(message.replyTo()).isEqualTo("answers");
        assertThat(message.replyToSessionId()).isEqualTo("asker");
        assertThat(message.sessionId()).isEqualTo("key");
        assertThat(message.partitionKey()).isEqualTo("key");
        expectCounts(other, 0, 0);
    }

    @Test
    @Proves("MSG-1")
    void changingAnArrayOrMapAfterwardsChangesNothingInTheBroker() {
        Entity orders = queue("orders");
        byte[] body = {'a'};
        Map<String, Object> properties = new HashMap<>(Map.of("size", "small"));
        orders.send(ServiceBusMessage.builder().body(body).applicationProperties(properties));
        body[0] = 'b';
        properties.put("size", "large");
        orders.receiver().peekMessages(1).get(0).body()[0] = 'c';

        assertThat(expect(orders.receiver(), "a").applicationProperties()).containsEntry("size", "small");
    }

    @Test
    @Proves("MSG-2")
    void eachMessageWithoutAnIdGetsItsOwn() {
        Entity orders = queue("orders");
        orders.send("a", "a", "a");
        assertThat(receive(orders.receiver(), 3))
                .extracting(ServiceBusReceivedMessage::messageId)
                .doesNotHaveDuplicates()
                .allSatisfy(id -> assertThat(id).isNotBlank());
    }

    @Test
    @Proves("MSG-3")
    void idsAndKeysHoldAtMost128Characters() {
        Entity orders = queue("orders");
        String longest = "x".repeat(128);
        orders.send(message("a")
                .messageId(longest)
                .sessionId(longest)
                .partitionKey(longest)
                .replyToSessionId(longest));
        assertThat(expect(orders.receiver(), "a").messageId()).isEqualTo(longest);

        String tooLong = longest + "x";
        assertThrows(
                IllegalArgumentException.class, () -> orders.send(message("b").messageId(tooLong)));
        assertThrows(
                IllegalArgumentException.class, () -> orders.send(message("b").sessionId(tooLong)));
        assertThrows(
                IllegalArgumentException.class, () -> orders.send(message("b").partitionKey(tooLong)));
        assertThrows(
                IllegalArgumentException.class, () -> orders.send(message("b").replyToSessionId(tooLong)));
    }

    @OnEachKind
    @Proves("MSG-4")
    void applicationPropertiesKeepTheirTypes(Kind kind) {
        Map<String, Object> properties = new HashMap<>();
        properties.put("byte", (byte) -1);
        properties.put("short", (short) 2);
        properties.put("int", 3);
        properties.put("long", 4L);
        properties.put("float", 5.5f);
        properties.put("double", 6.5);
        properties.put("decimal", new BigDecimal("7.25"));
        properties.put("boolean", true);
        properties.put("char", 'c');
        properties.put("string", "text");
        properties.put("uuid", new UUID(1, 2));
        properties.put("uri", URI.create("https://example.com/orders"));
        properties.put("instant", Instant.parse("2031-02-03T04:05:06.789Z"));
        properties.put("duration", Duration.ofSeconds(90));
        properties.put("nothing", null);
        Entity entity = create(kind);
        entity.send(message("a").applicationProperties(properties));

        assertThat(expect(entity.receiver(), "a").applicationProperties())
                .containsExactlyInAnyOrderEntriesOf(properties);
    }

    @Test
    @Proves("MSG-4")
    void aByteArrayIsNoPropertyValue() {
        Entity orders = queue("orders");
        assertThrows(
                IllegalArgumentException.class,
                () -> orders.send(message("a").applicationProperty("raw", new byte[1])));
    }

    @Test
    @Proves("MSG-5")
    void namesThatDifferOnlyInCaseAreOneProperty() {
        Entity orders = queue("orders");
        orders.send(message("a").applicationProperty("Colour", "red").applicationProperty("COLOUR", "blue"));

        var properties = expect(orders.receiver(), "a").applicationProperties();
        assertThat(properties.keySet()).containsExactly("Colour");
        assertThat(properties.get("colour")).isEqualTo("blue");
    }

    @OnEachKind
    @Proves("MSG-6")
    void theSizeLimitCountsBodyAndProperties(Kind kind) {
        needs(Tier.STANDARD);
        Entity entity = create(kind);
        assertTooLarge(entity, ServiceBusMessage.builder().body(new byte[262_144]));
        assertTooLarge(
                entity,
                ServiceBusMessage.builder().body(new byte[261_000]).applicationProperty("note", "n".repeat(2000)));

        entity.send(ServiceBusMessage.builder().body(new byte[261_000]));
        expectCounts(entity, 1, 0);
    }

    @Test
    @Proves("MSG-6")
    void theLargestBareBodyOnStandardHas262067Bytes() {
        needs(Tier.STANDARD);
        needsInProcess("each client adds an envelope of its own");
        Entity orders = queue("orders");
        orders.send(ServiceBusMessage.builder().body(new byte[262_067]));
        assertThat(receive(orders.receiver(), 1).get(0).body()).hasSize(262_067);
    }

    @OnEachKind
    @Proves("MSG-7")
    void onePropertyHoldsAtMost32KilobytesAndAllTogether64(Kind kind) {
        Entity entity = create(kind);
        String large = "x".repeat(31 * 1024);
        entity.send(message("fits").applicationProperty("a", large).applicationProperty("b", large));

        assertThrows(
                ServiceBusException.class,
                () -> entity.send(message("one").applicationProperty("a", "x".repeat(33 * 1024))));
        assertThrows(
                ServiceBusException.class,
                () -> entity.send(message("all")
                        .applicationProperty("a", large)
                        .applicationProperty("b", large)
                        .subject("s".repeat(3 * 1024))));
        expectCounts(entity, 1, 0);
    }

    @Test
    @Proves("MSG-8")
    void aCopyKeepsTheSendersFieldsAndLosesTheBrokers() {
        Entity orders = queue("orders");
        orders.send(message("a").messageId("id").subject("Placed").applicationProperty("size", 3));
        var receiver = orders.receiver();
        receiver.abandonMessage(expect(receiver, "a"));
        receiver.deadLetterMessage(expect(receiver, "a"), "Broken", "No such customer");
        orders.sender().sendMessage(expect(orders.deadLetterReceiver(), "a").toMessage());

        var copy = expect(receiver, "a");
        assertThat(copy.messageId()).isEqualTo("id");
        assertThat(copy.subject()).isEqualTo("Placed");
        assertThat(copy.applicationProperties()).containsOnly(entry("size", 3));
        assertThat(copy.sequenceNumber()).isEqualTo(2);
        assertThat(copy.deliveryCount()).isZero();
        assertThat(copy.deadLetterReason()).isNull();
    }

    @Test
    @Proves("MSG-4")
    void aDateFromJdbcBecomesAnInstant() {
        var message = ServiceBusMessage.builder()
                .applicationProperty("day", new java.sql.Date(86_400_000))
                .build();

        assertThat(message.applicationProperties()).containsEntry("day", Instant.ofEpochSecond(86_400));
    }

    private static void assertTooLarge(Entity entity, ServiceBusMessage.Builder message) {
        assertThrows(MessageSizeExceededException.class, () -> entity.send(message));
    }
}
