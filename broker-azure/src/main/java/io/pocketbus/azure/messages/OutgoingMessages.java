package io.pocketbus.azure.messages;

import com.azure.core.amqp.models.AmqpAnnotatedMessage;
import com.azure.core.amqp.models.AmqpMessageBody;
import com.azure.core.amqp.models.AmqpMessageProperties;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.AmqpDetails;
import io.pocketbus.azure.errors.Failures;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates a message for sending. */
public final class OutgoingMessages {
    /** The most that AMQP's header can say. */
    static final Duration LONGEST_HEADER_TTL = Duration.ofMillis(0xFFFF_FFFFL);

    static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59.999Z");

    private OutgoingMessages() {}

    /** Returns a new message each time, as the SDK changes the ones it is given. */
    public static ServiceBusMessage toSdk(io.pocketbus.ServiceBusMessage message) {
        ServiceBusMessage sdk = new ServiceBusMessage(body(message))
                .setMessageId(message.messageId())
                .setCorrelationId(message.correlationId())
                .setSubject(message.subject())
                .setContentType(message.contentType())
                .setTo(message.to())
                .setReplyTo(message.replyTo())
                .setReplyToSessionId(message.replyToSessionId())
                .setPartitionKey(message.partitionKey());
        Instant scheduled = message.scheduledEnqueueTime();
        if (scheduled != null) {
            sdk.setScheduledEnqueueTime(utc(scheduled));
        }
        sdk.getApplicationProperties().putAll(Values.map(message.applicationProperties(), Values::toSdk));
        AmqpAnnotatedMessage raw = sdk.getRawAmqpMessage();
        // Whether it may differ from the partition key is for the service to say.
        raw.getProperties().setGroupId(message.sessionId());
        addDetails(message.amqp(), raw);
        Duration timeToLive = message.timeToLive();
        if (timeToLive != null) {
            addTimeToLive(timeToLive, raw);
        }
        return sdk;
    }

    /** Returns the time as the SDK takes it, no later than the service can store. */
    public static OffsetDateTime utc(Instant time) {
        return (time.isAfter(END_OF_TIME) ? END_OF_TIME : time).atOffset(ZoneOffset.UTC);
    }

    private static AmqpMessageBody body(io.pocketbus.ServiceBusMessage message) {
        return switch (message.bodyType()) {
            case DATA -> AmqpMessageBody.fromData(message.body());
            case SEQUENCE -> {
                List<List<@Nullable Object>> sections = message.bodyAsSequences();
                if (sections.size() != 1) {
                    throw Failures.notInSdk("send a body of " + sections.size() + " sequences", "Send exactly one.");
                }
                yield AmqpMessageBody.fromSequence(Values.mapList(sections.get(0), Values::toSdk));
            }
            case VALUE -> {
                Object value = Values.toSdk(message.bodyAsValue());
                if (value == null) {
                    throw Failures.notInSdk("send a null value as a body", "Send an empty body instead.");
                }
                yield AmqpMessageBody.fromValue(value);
            }
        };
    }

    private static void addDetails(AmqpDetails details, AmqpAnnotatedMessage raw) {
        refuseRequiredAnnotations(details);
        Integer priority = details.priority();
        raw.getHeader().setDurable(details.durable()).setPriority(priority == null ? null : priority.shortValue());
        Instant created = details.creationTime();
        raw.getProperties()
                .setUserId(details.userId())
                .setContentEncoding(details.contentEncoding())
                .setGroupSequence(details.groupSequence())
                .setCreationTime(created == null ? null : utc(created));
        raw.getDeliveryAnnotations().putAll(Values.map(details.deliveryAnnotations(), Values::toSdk));
        raw.getFooter().putAll(Values.map(details.footer(), Values::toSdk));
    }

    /** The SDK leaves message annotations out. AMQP allows that only for those whose names mark them as optional. */
    private static void refuseRequiredAnnotations(AmqpDetails details) {
        for (String name : details.annotations().keySet()) {
            if (!name.startsWith("x-opt-")) {
                throw Failures.notInSdk(
                        "send the message annotation '" + name + "'", "Use an application property instead.");
            }
        }
    }

    /** One that the header cannot hold travels as the span from creation to expiry, as from .NET. */
    private static void addTimeToLive(Duration timeToLive, AmqpAnnotatedMessage raw) {
        if (timeToLive.compareTo(LONGEST_HEADER_TTL) < 0) {
            raw.getHeader().setTimeToLive(Duration.ofMillis(Math.max(1, timeToLive.toMillis())));
            return;
        }
        Instant now = Instant.now();
        boolean endless = timeToLive.toSeconds() >= END_OF_TIME.getEpochSecond() - now.getEpochSecond();
        raw.getHeader().setTimeToLive(LONGEST_HEADER_TTL);
        AmqpMessageProperties properties = raw.getProperties();
        properties.setCreationTime(utc(now)).setAbsoluteExpiryTime(utc(endless ? END_OF_TIME : now.plus(timeToLive)));
    }
}
