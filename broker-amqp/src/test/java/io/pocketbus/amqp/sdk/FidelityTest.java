package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.models.AmqpMessageBody;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.AmqpDetails;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Decimal128;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.junit.jupiter.api.Test;

/** What one kind of client sends, the other receives. */
class FidelityTest extends SdkFixture {
    /** Each value as the SDK has it and as Pocketbus's own clients have it. */
    private static final List<Property> PROPERTIES = List.of(
            same("text", "grüß dich \uD83D\uDE8C"),
            same("null", null),
            same("boolean", true),
            same("byte", (byte) -1),
            same("short", (short) -2),
            same("int", 3),
            same("long", 4L),
            same("float", 0.5f),
            same("double", 0.25),
            same("char", 'é'),
            same("uuid", new UUID(1, 2)),
            same("uri", URI.create("https://example.com/a")),
            same("duration", Duration.ofMillis(-1500)),
            same("offsetTime", START.plusNanos(100).atOffset(ZoneOffset.UTC)),
            new Property("timestamp", Date.from(START), START),
            new Property("symbol", Symbol.valueOf("s"), new AmqpSymbol("s")),
            new Property("ubyte", UnsignedByte.valueOf((byte) 200), new AmqpUnsigned(8, 200)),
            new Property("ushort", UnsignedShort.valueOf((short) 60_000), new AmqpUnsigned(16, 60_000)),
            new Property("uint", UnsignedInteger.MAX_VALUE, new AmqpUnsigned(32, 0xFFFF_FFFFL)),
            new Property("ulong", UnsignedLong.valueOf(-1), new AmqpUnsigned(64, -1)),
            new Property("decimal", new Decimal128(0xB03C_0000_0000_0000L, 1999), new BigDecimal("-19.99")));

    @Test
    void anSdksPropertiesKeepTheirTypesInProcess() {
        var message = new ServiceBusMessage("a");
        message.getApplicationProperties().putAll(properties(Property::inSdk));

        sender("orders").sendMessage(message);

        assertThat(new HashMap<>(stored("orders").get(0).applicationProperties()))
                .isEqualTo(properties(Property::inProcess));
    }

    @Test
    void propertiesSentInProcessKeepTheirTypesInTheSdk() {
        sendInProcess(io.pocketbus.ServiceBusMessage.builder().applicationProperties(properties(Property::inProcess)));
        var receiver = receiver("orders");

        assertThat(receiver.peekMessage().getApplicationProperties()).isEqualTo(properties(Property::inSdk));
        assertThat(receive(receiver).getApplicationProperties()).isEqualTo(properties(Property::inSdk));
    }

    @Test
    void everySystemFieldSurvives() {
        var sent = new ServiceBusMessage("a")
                .setMessageId("id")
                .setCorrelationId("question")
                .setSubject("order")
                .setContentType("text/plain")
                .setTo("billing")
                .setReplyTo("replies")
                .setReplyToSessionId("r")
                .setSessionId("s")
                .setPartitionKey("s")
                .setTimeToLive(Duration.ofHours(2));
        var raw = sent.getRawAmqpMessage();
        raw.getHeader().setDurable(true).setPriority((short) 7);
        raw.getProperties()
                .setContentEncoding("gzip")
                .setGroupSequence(5L)
                .setUserId(new byte[] {9})
                .setCreationTime(START.atOffset(ZoneOffset.UTC));
        raw.getDeliveryAnnotations().put("hop", 1);
        raw.getFooter().put("hash", "h");
        sender("orders").sendMessage(sent);

        var got = receive(receiver("orders"));

        assertThat(got.getRawAmqpMessage().getProperties())
                .usingRecursiveComparison()
                .ignoringFields("absoluteExpiryTime")
                .isEqualTo(raw.getProperties());
        assertThat(got.getPartitionKey()).isEqualTo("s");
        assertThat(got.getTimeToLive()).isEqualTo(Duration.ofHours(2));
        assertThat(got.getExpiresAt().toInstant()).isEqualTo(START.plus(Duration.ofHours(2)));
        assertThat(got.getRawAmqpMessage().getHeader().isDurable()).isTrue();
        assertThat(got.getRawAmqpMessage().getHeader().getPriority()).isEqualTo((short) 7);
        assertThat(got.getRawAmqpMessage().getDeliveryAnnotations()).containsEntry("hop", 1);
        assertThat(got.getRawAmqpMessage().getFooter()).isEqualTo(Map.of("hash", "h"));
    }

    @Test
    void annotationsAndTypedIdsReachTheSdk() {
        UUID id = new UUID(3, 4);
        sendInProcess(io.pocketbus.ServiceBusMessage.builder()
                .messageId(id.toString())
                .amqp(AmqpDetails.builder()
                        .typedMessageId(id)
                        .annotations(Map.of("x-opt-seen", START))
                        .build()));

        var got = receive(receiver("orders"));

        assertThat(got.getMessageId()).isEqualTo(id.toString());
        assertThat(got.getRawAmqpMessage().getMessageAnnotations()).containsEntry("x-opt-seen", Date.from(START));
    }

    @Test
    void valueAndSequenceBodiesSurviveBothWays() {
        Object value = Map.of("at", Date.from(START), "items", Arrays.asList(1, null, new Binary(new byte[] {2})));
        var sender = sender("orders");
        sender.sendMessage(new ServiceBusMessage(AmqpMessageBody.fromValue(value)));
        sender.sendMessage(new ServiceBusMessage(AmqpMessageBody.fromSequence(List.of(1, "two"))));
        sender.sendMessage(new ServiceBusMessage(AmqpMessageBody.fromValue(new long[] {1, 2})));

        var inProcess = stored("orders");
        assertThat(((Map<?, ?>) inProcess.get(0).toMessage().bodyAsValue()).get("at"))
                .isEqualTo(START);
        assertThat(inProcess.get(1).toMessage().bodyAsSequences()).isEqualTo(List.of(List.of(1, "two")));

        var got = receive(receiver("orders"), 3);
        assertThat(got.get(0).getRawAmqpMessage().getBody().getValue()).isEqualTo(value);
        assertThat(got.get(1).getRawAmqpMessage().getBody().getSequence()).containsExactly(1, "two");
        assertThat(got.get(2).getRawAmqpMessage().getBody().getValue()).isEqualTo(new long[] {1, 2});
    }

    @Test
    void aPropertyThatServiceBusDoesNotCarryIsRefusedByName() {
        var message = new ServiceBusMessage("a");
        message.getApplicationProperties().put("lines", List.of(1));

        assertThatThrownBy(() -> sender("orders").sendMessage(message)).hasMessageContaining("'lines' cannot hold");
    }

    private void sendInProcess(io.pocketbus.ServiceBusMessage.Builder message) {
        bus.client().getQueueSender("orders").sendMessage(message.build());
    }

    private static Map<String, Object> properties(Function<Property, Object> side) {
        Map<String, Object> properties = new HashMap<>();
        PROPERTIES.forEach(property -> properties.put(property.name(), side.apply(property)));
        return properties;
    }

    private static Property same(String name, Object value) {
        return new Property(name, value, value);
    }

    private record Property(String name, Object inSdk, Object inProcess) {}
}
