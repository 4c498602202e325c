package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.AmqpDetails;
import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageBatch;
import io.pocketbus.ServiceBusReceiver;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each direction is checked against the engine, so that two mistakes cannot cancel out. */
class TranslationTest extends LoopbackFixture {
    private static Map<String, Object> everyType() {
        Map<String, Object> values = new HashMap<>();
        List.of(
                        "text",
                        true,
                        (byte) -1,
                        (short) 2,
                        3,
                        4L,
                        5.5f,
                        6.5,
                        'é',
                        new UUID(7, 8),
                        Instant.parse("2030-01-02T03:04:05.678Z"),
                        OffsetDateTime.parse("2030-01-02T03:04:05.1234567Z"),
                        Duration.ofSeconds(90, 100),
                        URI.create("https://example.invalid/a"),
                        new BigDecimal("-1234.5600"),
                        new AmqpSymbol("symbol"))
                .forEach(value -> values.put(value.getClass().getSimpleName(), value));
        IntStream.of(8, 16, 32, 64).forEach(bits -> values.put("u" + bits, new AmqpUnsigned(bits, -1L >>> -bits)));
        values.put("nothing", null);
        return values;
    }

    @Test
    void everyPropertyTypeReachesTheBrokerAndComesBack() {
        send(ServiceBusMessage.builder().applicationProperties(everyType()));

        assertThat(stored().applicationProperties()).isEqualTo(everyType());
        assertThat(received().applicationProperties()).isEqualTo(everyType());
    }

    @Test
    void aSettlementCanSetEveryPropertyType() {
        send(ServiceBusMessage.builder());
        ServiceBusReceiver receiver = remote.getQueueReceiver("orders");

        receiver.abandonMessage(receiveOne(receiver), everyType());

        assertThat(stored().applicationProperties()).isEqualTo(everyType());
    }

    @Test
    void aValueBodyKeepsItsStructure() {
        AmqpEncoded intArray = new AmqpEncoded(new byte[] {(byte) 0xE0, 4, 2, 0x54, 1, 2});
        Map<String, Object> value = Map.of("when", List.of(Instant.EPOCH, new AmqpSymbol("s")), "array", intArray);

        send(ServiceBusMessage.builder().valueBody(value));

        assertThat(stored().bodyAsValue()).isEqualTo(value);
        assertThat(received().bodyAsValue()).isEqualTo(value);
    }

    @Test
    void amqpFieldsReachTheBrokerAndComeBack() {
        send(ServiceBusMessage.builder()
                .amqp(AmqpDetails.builder()
                        .durable(true)
                        .priority(9)
                        .userId(new byte[] {1, 2})
                        .contentEncoding("gzip")
                        .groupSequence(5L)
                        .footer(Map.of("sum", 7))
                        .build()));

        assertThat(List.of(stored().amqp(), received().amqp())).allSatisfy(amqp -> {
            assertThat(amqp.durable()).isTrue();
            assertThat(amqp.priority()).isEqualTo(9);
            assertThat(amqp.userId()).containsExactly(1, 2);
            assertThat(amqp.contentEncoding()).isEqualTo("gzip");
            assertThat(amqp.groupSequence()).isEqualTo(5);
            assertThat(amqp.footer()).isEqualTo(Map.of("sum", 7));
        });
    }

    @Test
    void aTimeToLiveTooLongForTheHeaderIsKept() {
        send(ServiceBusMessage.builder().timeToLive(Duration.ofDays(400)));

        assertThat(stored().timeToLive()).isEqualTo(Duration.ofDays(400));
        assertThat(receiveOne(remote.getQueueReceiver("orders")).timeToLive()).isEqualTo(Duration.ofDays(400));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300, 20_000})
    void aBatchThatIsFilledToTheBrimCanBeSent(int bodyBytes) {
        var sender = remote.getQueueSender("orders");
        ServiceBusMessage message = ServiceBusMessage.builder()
                .body(new byte[bodyBytes])
                .sessionId("s".repeat(128))
                .partitionKey("s".repeat(128))
                .timeToLive(Duration.ofDays(400))
                .applicationProperties(everyType())
                .build();
        ServiceBusMessage bare = ServiceBusMessage.of(new byte[bodyBytes]);

        long total = 0;
        for (ServiceBusMessage filler : List.of(message, bare)) {
            ServiceBusMessageBatch batch = sender.createMessageBatch();
            while (batch.tryAddMessage(filler)) {
                total++;
            }
            sender.sendMessages(batch);
        }

        assertThat(activeMessages()).isEqualTo(total).isGreaterThan(20);
    }

    @Test
    void aListThatIsTooLargeIsNotSplit() {
        var messages = Collections.nCopies(3, ServiceBusMessage.of(new byte[100_000]));
        var sender = remote.getQueueSender("orders");

        assertThatThrownBy(() -> sender.sendMessages(messages)).isInstanceOf(MessageSizeExceededException.class);
        assertThatThrownBy(() -> sender.scheduleMessages(messages, Instant.now()))
                .isInstanceOf(MessageSizeExceededException.class);
        assertThat(activeMessages()).isZero();
    }

    @Test
    void aMessageInTheSdksReserveIsRefusedRatherThanDropped() {
        send(ServiceBusMessage.builder().body(new byte[257_000]));

        assertThatThrownBy(() -> send(ServiceBusMessage.builder().body(new byte[259_000])))
                .isInstanceOf(MessageSizeExceededException.class)
                .hasMessageContaining("258048 bytes");
        assertThat(activeMessages()).isEqualTo(1);
    }

    @Test
    void aSettlementThatIsRefusedFailsTheCommitAndNothingIsApplied() {
        send(ServiceBusMessage.builder());
        ServiceBusReceiver receiver = remote.getQueueReceiver("orders");
        var message = receiveOne(receiver);

        try (var transaction = remote.beginTransaction()) {
            remote.getQueueSender("orders").sendMessage(ServiceBusMessage.of("next"), transaction);
            receiver.completeMessage(message, transaction);
            receiver.deadLetterMessage(message, transaction);
            assertThatThrownBy(transaction::commit).isInstanceOf(ServiceBusException.class);
        }

        assertThat(bus.client().getQueueReceiver("orders").peekMessages(2))
                .singleElement()
                .satisfies(left -> assertThat(left.sequenceNumber()).isEqualTo(message.sequenceNumber()));
    }

    @Test
    void whatTheSdkCannotDoIsRefusedByName() {
        assertThatThrownBy(() -> remote.listQueueSessions("orders"))
                .isInstanceOf(ServiceBusException.class)
                .hasMessageContaining("cannot list sessions");
        assertThatThrownBy(() -> send(ServiceBusMessage.builder().sequenceBody(List.of(List.of(1), List.of(2)))))
                .isInstanceOf(ServiceBusException.class)
                .hasMessageContaining("2 sequences");
    }

    @Test
    void anAnnotationThatTheSdkWouldLeaveOutIsRefusedUnlessItIsOptional() {
        assertThatThrownBy(() -> send(annotated("tenant"))).hasMessageContaining("annotation 'tenant'");
        assertThat(activeMessages()).isZero();

        send(annotated("x-opt-jms-msg-type"));
        assertThat(activeMessages()).isOne();
    }

    private static ServiceBusMessage.Builder annotated(String name) {
        return ServiceBusMessage.builder()
                .amqp(AmqpDetails.builder().annotations(Map.of(name, 1)).build());
    }

    private void send(ServiceBusMessage.Builder message) {
        remote.getQueueSender("orders").sendMessage(message.build());
    }

    private ServiceBusMessage stored() {
        return bus.client().getQueueReceiver("orders").peekMessages(1).get(0).toMessage();
    }

    private ServiceBusMessage received() {
        return receiveOne(remote.getQueueReceiver("orders")).toMessage();
    }

    private long activeMessages() {
        return bus.admin().getQueueRuntimeProperties("orders").activeMessageCount();
    }
}
