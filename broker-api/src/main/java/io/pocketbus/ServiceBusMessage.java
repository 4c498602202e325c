package io.pocketbus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pocketbus.internal.json.JsonBodies;
import io.pocketbus.spi.Sizes;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A message to send. It is immutable: arrays and maps are copied on the way in and out. A message built without an id
 * gets a random one, which it keeps however often it is sent.
 */
public final class ServiceBusMessage {
    private static final int MAX_ID_LENGTH = 128;
    private static final int RANDOM_ID_LENGTH = 36;
    private static final @Nullable Object[] NO_PROPERTIES = {};

    private final MessageBody body;
    private final @Nullable Object[] properties;
    private final long randomIdHigh;
    private final long randomIdLow;
    /** Null until a random id is first read, since most never are. Threads that race write equal strings. */
    private @Nullable String messageId;

    private final @Nullable String correlationId;
    private final @Nullable String subject;
    private final @Nullable String contentType;
    private final @Nullable String to;
    private final @Nullable String replyTo;
    private final @Nullable String replyToSessionId;
    private final @Nullable String sessionId;
    private final @Nullable String partitionKey;
    private final @Nullable Duration timeToLive;
    private final @Nullable Instant scheduledEnqueueTime;
    private final @Nullable AmqpDetails amqp;
    private final int propertiesSize;
    private final int size;
    private final int heapOverhead;

    private ServiceBusMessage(Builder builder) {
        body = builder.body;
        properties = builder.properties.build();
        messageId = builder.messageId;
        // The masks make a version 4 UUID, without the cost of SecureRandom.
        randomIdHigh = messageId != null ? 0 : (ThreadLocalRandom.current().nextLong() & ~0xF000L) | 0x4000L;
        randomIdLow = messageId != null ? 0 : (ThreadLocalRandom.current().nextLong() >>> 2) | Long.MIN_VALUE;
        correlationId = builder.correlationId;
        subject = builder.subject;
        contentType = builder.contentType;
        to = builder.to;
        replyTo = builder.replyTo;
        replyToSessionId = builder.replyToSessionId;
        sessionId = builder.sessionId;
        partitionKey = builder.partitionKey;
        timeToLive = builder.timeToLive;
        scheduledEnqueueTime = builder.scheduledEnqueueTime;
        amqp = builder.amqp;
        long measured = measureProperties();
        size = builder.encodedSize > 0
                ? builder.encodedSize
                : (int) Math.min(measured + body.sizeInBytes(), Integer.MAX_VALUE);
        propertiesSize = (int) Math.min(measured, size);
        heapOverhead = (int) Math.min(
                ApplicationProperties.heapOverhead(properties) + (amqp == null ? 0 : amqp.heapOverhead()),
                Integer.MAX_VALUE);
    }

    /** Returns a message whose body is the text in UTF-8. */
    public static ServiceBusMessage of(String text) {
        return builder().body(text).build();
    }

    /** Returns a message whose body is a copy of the bytes. */
    public static ServiceBusMessage of(byte[] bytes) {
        return builder().body(bytes).build();
    }

    /** Returns a message whose body is the value as JSON; see {@link Builder#jsonBody(Object)}. */
    public static ServiceBusMessage ofJson(Object value) {
        return builder().jsonBody(value).build();
    }

    /** Returns a message whose body is the value as your own mapper writes it. */
    public static ServiceBusMessage ofJson(Object value, ObjectMapper mapper) {
        return builder().jsonBody(value, mapper).build();
    }

    /** Starts an empty message. */
    public static Builder builder() {
        return new Builder(NO_PROPERTIES);
    }

    /** Starts from this message, its id included. The body is shared, not copied. */
    public Builder toBuilder() {
        Builder builder = new Builder(properties);
        builder.body = body;
        builder.messageId = messageId();
        builder.correlationId = correlationId;
        builder.subject = subject;
        builder.contentType = contentType;
        builder.to = to;
        builder.replyTo = replyTo;
        builder.replyToSessionId = replyToSessionId;
        builder.sessionId = sessionId;
        builder.partitionKey = partitionKey;
        builder.timeToLive = timeToLive;
        builder.scheduledEnqueueTime = scheduledEnqueueTime;
        builder.amqp = amqp;
        return builder;
    }

    /** Returns the form of the body. */
    public AmqpMessageBodyType bodyType() {
        return body.type();
    }

    /**
     * Returns a copy of the body.
     *
     * @throws IllegalStateException if the body is an AMQP sequence, or a value other than text or bytes
     */
    public byte[] body() {
        return body.sharedBytes().clone();
    }

    /** Returns a read-only view of {@link #body()}, which saves the copy. */
    public ByteBuffer bodyAsBuffer() {
        return ByteBuffer.wrap(body.sharedBytes()).asReadOnlyBuffer();
    }

    /** Returns {@link #body()} decoded as UTF-8. */
    public String bodyAsString() {
        return new String(body.sharedBytes(), UTF_8);
    }

    /**
     * Reads the body as JSON. Names match in any case, and fields that the type lacks are ignored. Where the type leaves
     * it open, as in a {@code Map}, a number with a fraction is a {@code BigDecimal}, so that it stays exact.
     *
     * @throws IllegalArgumentException if the body is not JSON of that type, if it has fields and the type has none of
     *     them, or if a number does not fit its field
     */
    public <T> T bodyAsJson(Class<T> type) {
        return readJson(type, null);
    }

    /** As {@link #bodyAsJson(Class)}, for a generic type: {@code bodyAsJson(new TypeReference<List<Order>>() {})}. */
    public <T> T bodyAsJson(TypeReference<T> type) {
        return readJson(type.getType(), null);
    }

    /**
     * Reads the body with your own mapper, whose settings alone decide what is accepted.
     *
     * @throws IllegalArgumentException if the mapper refuses the body, or reads it as null
     */
    public <T> T bodyAsJson(Class<T> type, ObjectMapper mapper) {
        return readJson(type, Objects.requireNonNull(mapper, "mapper"));
    }

    /** As {@link #bodyAsJson(Class, ObjectMapper)}, for a generic type. */
    public <T> T bodyAsJson(TypeReference<T> type, ObjectMapper mapper) {
        return readJson(type.getType(), Objects.requireNonNull(mapper, "mapper"));
    }

    /** Returns the sections of a {@link AmqpMessageBodyType#DATA} body. */
    public List<byte[]> bodyAsDataSections() {
        return body.dataSections();
    }

    /** Returns the sections of a {@link AmqpMessageBodyType#SEQUENCE} body. */
    public List<List<@Nullable Object>> bodyAsSequences() {
        return body.sequences();
    }

    /** Returns a {@link AmqpMessageBodyType#VALUE} body. */
    public @Nullable Object bodyAsValue() {
        return body.value();
    }

    /** Returns the application's properties in the order they were set: unmodifiable, with names that ignore case. */
    public Map<String, @Nullable Object> applicationProperties() {
        return new ApplicationProperties(properties);
    }

    /** Returns the id, which duplicate detection compares. */
    public String messageId() {
        String id = messageId;
        if (id == null) {
            id = new UUID(randomIdHigh, randomIdLow).toString();
            messageId = id;
        }
        return id;
    }

    /** Returns the id of the message that this one answers. */
    public @Nullable String correlationId() {
        return correlationId;
    }

    /** Returns the message's purpose, which filters know as {@code sys.Label}. */
    public @Nullable String subject() {
        return subject;
    }

    /** Returns the media type of the body. */
    public @Nullable String contentType() {
        return contentType;
    }

    /** Returns the intended recipient; the broker routes nothing by it. */
    public @Nullable String to() {
        return to;
    }

    /** Returns where an answer should go. */
    public @Nullable String replyTo() {
        return replyTo;
    }

    /** Returns the session that an answer should go to. */
    public @Nullable String replyToSessionId() {
        return replyToSessionId;
    }

    /** Returns the session that the message belongs to. */
    public @Nullable String sessionId() {
        return sessionId;
    }

    /** Returns the key that keeps related messages on one partition. */
    public @Nullable String partitionKey() {
        return partitionKey;
    }

    /** Returns the time to live that the sender asks for; the entity may shorten it. */
    public @Nullable Duration timeToLive() {
        return timeToLive;
    }

    /** Returns the time before which the message cannot be received. */
    public @Nullable Instant scheduledEnqueueTime() {
        return scheduledEnqueueTime;
    }

    /** Returns the AMQP fields that have no accessor here. */
    public AmqpDetails amqp() {
        return amqp == null ? AmqpDetails.none() : amqp;
    }

    /** Returns the size that counts against the limits: the body and all properties. */
    public int sizeInBytes() {
        return size;
    }

    /** Returns the part of {@link #sizeInBytes()} that is not the body. */
    int propertiesSize() {
        return propertiesSize;
    }

    MessageBody sharedBody() {
        return body;
    }

    int heapOverhead() {
        return heapOverhead;
    }

    long bodyHeapSize() {
        return body.heapSize();
    }

    /** Names the message without showing its body or properties. */
    @Override
    public String toString() {
        return "ServiceBusMessage[messageId=" + messageId() + ", " + size + " bytes]";
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Each caller passes the type that T stands for.
    private <T> T readJson(Type type, @Nullable ObjectMapper mapper) {
        return (T) JsonBodies.read(body.sharedBytes(), type, mapper, messageId());
    }

    private long measureProperties() {
        return Sizes.ENVELOPE
                + (messageId == null ? RANDOM_ID_LENGTH : Sizes.ofText(messageId))
                + Sizes.ofField(correlationId)
                + Sizes.ofField(subject)
                + Sizes.ofField(contentType)
                + Sizes.ofField(to)
                + Sizes.ofField(replyTo)
                + Sizes.ofField(replyToSessionId)
                + Sizes.ofField(sessionId)
                + Sizes.ofField(partitionKey)
                + (timeToLive == null ? 0 : Sizes.TIME_TO_LIVE)
                + (scheduledEnqueueTime == null ? 0 : Sizes.SCHEDULED_TIME)
                + (amqp == null ? 0 : amqp.sizeInBytes())
                + ApplicationProperties.sizeInBytes(properties);
    }

    /** Builds a {@link ServiceBusMessage}. A setter throws {@link IllegalArgumentException} for a bad value. */
    public static final class Builder {
        private final ApplicationProperties.Builder properties;
        private MessageBody body = MessageBody.EMPTY;
        private @Nullable String messageId;
        private @Nullable String correlationId;
        private @Nullable String subject;
        private @Nullable String contentType;
        private @Nullable String to;
        private @Nullable String replyTo;
        private @Nullable String replyToSessionId;
        private @Nullable String sessionId;
        private @Nullable String partitionKey;
        private @Nullable Duration timeToLive;
        private @Nullable Instant scheduledEnqueueTime;
        private @Nullable AmqpDetails amqp;
        private int encodedSize;

        private Builder(@Nullable Object[] properties) {
            this.properties = new ApplicationProperties.Builder(properties);
        }

        /** Sets the body to the text in UTF-8. */
        public Builder body(String text) {
            body = MessageBody.owning(Objects.requireNonNull(text, "text").getBytes(UTF_8));
            return this;
        }

        /** Sets the body to a copy of the bytes. */
        public Builder body(byte[] bytes) {
            body = MessageBody.owning(Objects.requireNonNull(bytes, "bytes").clone());
            return this;
        }

        /** Sets the body to the value as JSON, with times in ISO 8601, and the content type if it is unset. */
        public Builder jsonBody(Object value) {
            return json(JsonBodies.write(Objects.requireNonNull(value, "value"), null));
        }

        /** Sets the body to the value as your own mapper writes it, and the content type if it is unset. */
        public Builder jsonBody(Object value, ObjectMapper mapper) {
            return json(
                    JsonBodies.write(Objects.requireNonNull(value, "value"), Objects.requireNonNull(mapper, "mapper")));
        }

        private Builder json(byte[] bytes) {
            body = MessageBody.owning(bytes);
            return contentType == null ? contentType("application/json") : this;
        }

        /** Sets the body to several AMQP data sections, or to none for a message without a body. */
        public Builder dataBody(List<byte[]> sections) {
            body = MessageBody.ofData(sections);
            return this;
        }

        /** Sets the body to AMQP sequence sections, whose items are as in {@link #valueBody}. */
        public Builder sequenceBody(List<? extends List<? extends @Nullable Object>> sections) {
            body = MessageBody.ofSequence(sections);
            return this;
        }

        /** Sets the body to an AMQP value: what a property can hold, bytes, or lists and maps of those. */
        public Builder valueBody(@Nullable Object value) {
            body = MessageBody.ofValue(value);
            return this;
        }

        /**
         * Sets a property that filters can see. The value is null, text, a boxed primitive, {@code BigDecimal},
         * {@code UUID}, {@code URI}, {@code Instant}, {@code OffsetDateTime}, {@code Duration}, {@link
         * AmqpUnsigned} or {@link AmqpSymbol}; a {@code Date} becomes an {@code Instant}.
         */
        public Builder applicationProperty(String name, @Nullable Object value) {
            properties.put(Objects.requireNonNull(name, "name"), AmqpValues.simple(name, value));
            return this;
        }

        /** Sets each of the properties, keeping others. */
        public Builder applicationProperties(Map<String, ? extends @Nullable Object> values) {
            values.forEach(this::applicationProperty);
            return this;
        }

        /** Removes a property, if it is there. */
        public Builder removeApplicationProperty(String name) {
            properties.remove(name);
            return this;
        }

        /** Sets the id, in at most 128 characters; null asks for a random one. */
        public Builder messageId(@Nullable String value) {
            messageId = checkId("messageId", value);
            return this;
        }

        /** Sets the id of the message that this one answers. */
        public Builder correlationId(@Nullable String value) {
            correlationId = value;
            return this;
        }

        /** Sets the message's purpose, which filters know as {@code sys.Label}. */
        public Builder subject(@Nullable String value) {
            subject = value;
            return this;
        }

        /** Sets the media type of the body, in ASCII. */
        public Builder contentType(@Nullable String value) {
            contentType = AmqpValues.symbol("contentType", value);
            return this;
        }

        /** Sets the intended recipient; the broker routes nothing by it. */
        public Builder to(@Nullable String value) {
            to = value;
            return this;
        }

        /** Sets where an answer should go. */
        public Builder replyTo(@Nullable String value) {
            replyTo = value;
            return this;
        }

        /** Sets the session that an answer should go to, in at most 128 characters. */
        public Builder replyToSessionId(@Nullable String value) {
            replyToSessionId = checkId("replyToSessionId", value);
            return this;
        }

        /** Sets the session that the message belongs to, in at most 128 characters. */
        public Builder sessionId(@Nullable String value) {
            sessionId = checkId("sessionId", value);
            return this;
        }

        /** Sets the key that keeps related messages on one partition, in at most 128 characters. */
        public Builder partitionKey(@Nullable String value) {
            partitionKey = checkId("partitionKey", value);
            return this;
        }

        /** Sets how long after it is enqueued the message expires; null leaves that to the entity. */
        public Builder timeToLive(@Nullable Duration value) {
            if (value != null && (value.isZero() || value.isNegative())) {
                throw new IllegalArgumentException("timeToLive must be positive, but was " + value
                        + ". Leave it unset to use the entity's default.");
            }
            timeToLive = value;
            return this;
        }

        /** Sets the time before which the message cannot be received. */
        public Builder scheduledEnqueueTime(@Nullable Instant value) {
            scheduledEnqueueTime = value;
            return this;
        }

        /** Sets the AMQP fields that have no setter here. */
        public Builder amqp(@Nullable AmqpDetails value) {
            amqp = value;
            return this;
        }

        /** Sets the size on the wire, which replaces the estimate. */
        void encodedSize(int bytes) {
            encodedSize = bytes;
        }

        void sharedBody(MessageBody value) {
            body = value;
        }

        /** Returns the message. */
        public ServiceBusMessage build() {
            return new ServiceBusMessage(this);
        }

        private static @Nullable String checkId(String name, @Nullable String value) {
            if (value != null && value.length() > MAX_ID_LENGTH) {
                throw new IllegalArgumentException(name + " must be at most " + MAX_ID_LENGTH + " characters, but has "
                        + value.length() + ". Use a hash of the value, or move it to an application property.");
            }
            return value;
        }
    }
}
