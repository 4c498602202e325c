package io.pocketbus.core.rules.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusMessage;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the names in a JMS selector stand for: the AMQP fields in which a JMS client puts its headers, or properties. */
final class JmsNames {
    static final String HEADERS = "JMSMessageID, JMSCorrelationID, JMSType, JMSPriority, JMSTimestamp, JMSDeliveryMode,"
            + " JMSXGroupID, JMSXGroupSeq and JMSXUserID";

    private static final int DEFAULT_PRIORITY = 4;

    private JmsNames() {}

    /** Returns what reads the name from a message. An absent value and a null one are both unknown. */
    static Expression reader(String name) {
        Function<ServiceBusMessage, @Nullable Object> field = field(name);
        return scope -> scope.jmsValue(name, field);
    }

    private static Function<ServiceBusMessage, @Nullable Object> field(String name) {
        return switch (name) {
            case "JMSMessageID" -> ServiceBusMessage::messageId;
            case "JMSCorrelationID" -> ServiceBusMessage::correlationId;
            case "JMSType" -> ServiceBusMessage::subject;
            case "JMSPriority" ->
                message -> Objects.requireNonNullElse(message.amqp().priority(), DEFAULT_PRIORITY);
            case "JMSTimestamp" ->
                message -> Objects.requireNonNullElse(message.amqp().creationTime(), Instant.EPOCH)
                        .toEpochMilli();
            case "JMSDeliveryMode" ->
                message ->
                        Objects.requireNonNullElse(message.amqp().durable(), false) ? "PERSISTENT" : "NON_PERSISTENT";
            case "JMSXGroupID" -> ServiceBusMessage::sessionId;
            case "JMSXGroupSeq" -> message -> message.amqp().groupSequence();
            case "JMSXUserID" -> JmsNames::userId;
            default -> message -> propertySpelt(name, message);
        };
    }

    private static @Nullable String userId(ServiceBusMessage message) {
        byte[] id = message.amqp().userId();
        return id == null ? null : new String(id, UTF_8);
    }

    /** JMS names count case, which the map of properties does not. */
    private static @Nullable Object propertySpelt(String name, ServiceBusMessage message) {
        @Nullable Object[] found = new Object[1];
        message.applicationProperties().forEach((spelling, value) -> {
            if (spelling.equals(name)) {
                found[0] = value;
            }
        });
        return found[0];
    }
}
