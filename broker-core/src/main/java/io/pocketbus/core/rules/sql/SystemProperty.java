package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The {@code sys.} properties: how a rule reads them (SQL-11) and how an action sets them (ACT-8). */
enum SystemProperty {
    MESSAGE_ID("MessageId", Access.SENDER_WINS),
    CORRELATION_ID("CorrelationId", Access.SENDER_WINS),
    TO("To", Access.SENDER_WINS),
    REPLY_TO("ReplyTo", Access.SENDER_WINS),
    SESSION_ID("SessionId", Access.SENDER_WINS),
    REPLY_TO_SESSION_ID("ReplyToSessionId", Access.SENDER_WINS),
    LABEL("Label", Access.SETTABLE),
    CONTENT_TYPE("ContentType", Access.SETTABLE),
    PARTITION_KEY("PartitionKey", Access.SETTABLE),
    TIME_TO_LIVE("TimeToLive", Access.SETTABLE),
    SCHEDULED_ENQUEUE_TIME("ScheduledEnqueueTimeUtc", Access.SETTABLE),
    VIA_PARTITION_KEY("ViaPartitionKey", Access.READ_ONLY),
    DEAD_LETTER_SOURCE("DeadLetterSource", Access.READ_ONLY),
    SEQUENCE_NUMBER("SequenceNumber", Access.READ_ONLY),
    ENQUEUED_SEQUENCE_NUMBER("EnqueuedSequenceNumber", Access.READ_ONLY),
    SIZE("Size", Access.READ_ONLY),
    DELIVERY_COUNT("DeliveryCount", Access.READ_ONLY),
    ENQUEUED_TIME("EnqueuedTimeUtc", Access.READ_ONLY),
    EXPIRES_AT("ExpiresAtUtc", Access.READ_ONLY),
    LOCKED_UNTIL("LockedUntilUtc", Access.READ_ONLY),
    LOCK_TOKEN("LockToken", Access.READ_ONLY),
    FORCE_PERSISTENCE("ForcePersistence", Access.READ_ONLY),
    STATE("State", Access.READ_ONLY);

    private enum Access {
        READ_ONLY,
        SETTABLE,
        /** Settable, but if the sender gave a value, that is what the receiver gets (ACT-9). */
        SENDER_WINS
    }

    /** 0001-01-01, which is what .NET has for a time that was never set. */
    private static final Instant NEVER = Instant.ofEpochSecond(-62_135_596_800L);

    private static final UUID NO_LOCK = new UUID(0, 0);

    private final String sqlName;
    private final Access access;

    SystemProperty(String sqlName, Access access) {
        this.sqlName = sqlName;
        this.access = access;
    }

    static @Nullable SystemProperty named(String name) {
        for (SystemProperty property : values()) {
            if (property.sqlName.equalsIgnoreCase(name)) {
                return property;
            }
        }
        return null;
    }

    static String list(boolean settableOnly) {
        StringJoiner names = new StringJoiner(", ");
        for (SystemProperty property : values()) {
            if (property.isSettable() || !settableOnly) {
                names.add(property.toString());
            }
        }
        return names.toString();
    }

    boolean isSettable() {
        return access != Access.READ_ONLY;
    }

    /** Whether a receiver of this input sees what an action sets. */
    boolean showsChanges(RuleInput input) {
        return access == Access.SETTABLE || read(input) == null;
    }

    @Nullable
    Object read(RuleInput input) {
        ServiceBusMessage message = input.message();
        return switch (this) {
            case MESSAGE_ID -> message.messageId();
            case CORRELATION_ID -> message.correlationId();
            case TO -> message.to();
            case REPLY_TO -> message.replyTo();
            case SESSION_ID -> message.sessionId();
            case REPLY_TO_SESSION_ID -> message.replyToSessionId();
            case LABEL -> message.subject();
            case CONTENT_TYPE -> message.contentType();
            case PARTITION_KEY -> message.partitionKey();
            case TIME_TO_LIVE -> input.timeToLive();
            case SCHEDULED_ENQUEUE_TIME -> Objects.requireNonNullElse(message.scheduledEnqueueTime(), NEVER);
            case VIA_PARTITION_KEY -> null;
            case DEAD_LETTER_SOURCE -> input.deadLetterSource();
            case SEQUENCE_NUMBER, ENQUEUED_SEQUENCE_NUMBER -> Long.valueOf(input.sequenceNumber());
            case SIZE -> Long.valueOf(message.sizeInBytes());
            case DELIVERY_COUNT -> Integer.valueOf(1);
            case ENQUEUED_TIME -> input.enqueuedTime();
            case EXPIRES_AT -> input.expiresAt();
            case LOCKED_UNTIL -> NEVER;
            case LOCK_TOKEN -> NO_LOCK;
            case FORCE_PERSISTENCE -> false;
            case STATE -> Values.MessageState.ACTIVE;
        };
    }

    /** Converts a value to this property's type. */
    Object convert(Object value) {
        return Conversion.toTypeOf(
                this == TIME_TO_LIVE ? Duration.ZERO : this == SCHEDULED_ENQUEUE_TIME ? NEVER : "", value);
    }

    ServiceBusMessage.Builder write(ServiceBusMessage.Builder message, Object converted) {
        return switch (this) {
            case MESSAGE_ID -> message.messageId((String) converted);
            case CORRELATION_ID -> message.correlationId((String) converted);
            case TO -> message.to((String) converted);
            case REPLY_TO -> message.replyTo((String) converted);
            case SESSION_ID -> message.sessionId((String) converted);
            case REPLY_TO_SESSION_ID -> message.replyToSessionId((String) converted);
            case LABEL -> message.subject((String) converted);
            case CONTENT_TYPE -> message.contentType((String) converted);
            case PARTITION_KEY -> message.partitionKey((String) converted);
            case TIME_TO_LIVE -> message.timeToLive((Duration) converted);
            case SCHEDULED_ENQUEUE_TIME -> message.scheduledEnqueueTime((Instant) converted);
            default -> throw new IllegalStateException(this + " is read-only");
        };
    }

    @Override
    public String toString() {
        return "sys." + sqlName;
    }
}
