package io.pocketbus;

import io.pocketbus.spi.Sizes;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of an AMQP message that the broker carries without reading them. Immutable. */
public final class AmqpDetails {
    private static final AmqpDetails NONE = builder().build();

    private final Builder values;

    private AmqpDetails(Builder values) {
        this.values = values;
    }

    /** Returns the details of a message that sets none. */
    public static AmqpDetails none() {
        return NONE;
    }

    /** Starts with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** Starts from these details. */
    public Builder toBuilder() {
        return values.copy();
    }

    /** Returns the header's durable flag. */
    public @Nullable Boolean durable() {
        return values.durable;
    }

    /** Returns the header's priority, which Service Bus does not act on. */
    public @Nullable Integer priority() {
        return values.priority;
    }

    /** Returns the message id as sent, if it was not a string: a UUID, an unsigned long or bytes. */
    public @Nullable Object typedMessageId() {
        return AmqpValues.copy("typedMessageId", values.typedMessageId);
    }

    /** Returns the correlation id as sent, if it was not a string. */
    public @Nullable Object typedCorrelationId() {
        return AmqpValues.copy("typedCorrelationId", values.typedCorrelationId);
    }

    /** Returns the identity of the message's producer. */
    public byte @Nullable [] userId() {
        return values.userId == null ? null : values.userId.clone();
    }

    /** Returns the encoding applied to the body, such as {@code gzip}. */
    public @Nullable String contentEncoding() {
        return values.contentEncoding;
    }

    /** Returns when the producer says it created the message. */
    public @Nullable Instant creationTime() {
        return values.creationTime;
    }

    /** Returns the position that the producer gave the message in its session. */
    public @Nullable Long groupSequence() {
        return values.groupSequence;
    }

    /** Returns the producer's message annotations; the broker's own have accessors on the received message. */
    public Map<String, @Nullable Object> annotations() {
        return AmqpValues.copyMap("annotations", values.annotations);
    }

    /** Returns the producer's delivery annotations. */
    public Map<String, @Nullable Object> deliveryAnnotations() {
        return AmqpValues.copyMap("deliveryAnnotations", values.deliveryAnnotations);
    }

    /** Returns the footer. */
    public Map<String, @Nullable Object> footer() {
        return AmqpValues.copyMap("footer", values.footer);
    }

    long sizeInBytes() {
        return Sizes.ofValue(values.userId)
                + Sizes.ofValue(values.contentEncoding)
                + Sizes.ofValue(values.annotations)
                + Sizes.ofValue(values.deliveryAnnotations)
                + Sizes.ofValue(values.footer);
    }

    /** Returns the most heap that these details take beyond twice their size. */
    long heapOverhead() {
        return 128
                + heapOverhead(values.annotations)
                + heapOverhead(values.deliveryAnnotations)
                + heapOverhead(values.footer);
    }

    private static long heapOverhead(Map<String, @Nullable Object> map) {
        long overhead = 160;
        for (Object value : map.values()) {
            overhead += 136 + AmqpValues.heapOverhead(value);
        }
        return overhead;
    }

    /** Builds {@link AmqpDetails}; each setter copies what it is given. */
    public static final class Builder {
        private @Nullable Boolean durable;
        private @Nullable Integer priority;
        private @Nullable Object typedMessageId;
        private @Nullable Object typedCorrelationId;
        private byte @Nullable [] userId;
        private @Nullable String contentEncoding;
        private @Nullable Instant creationTime;
        private @Nullable Long groupSequence;
        private Map<String, @Nullable Object> annotations = AmqpValues.copyMap("annotations", Map.of());
        private Map<String, @Nullable Object> deliveryAnnotations = annotations;
        private Map<String, @Nullable Object> footer = annotations;

        private Builder() {}

        /** Sets the header's durable flag. */
        public Builder durable(@Nullable Boolean value) {
            durable = value;
            return this;
        }

        /** Sets the header's priority, from 0 to 255. */
        public Builder priority(@Nullable Integer value) {
            if (value != null && (value < 0 || value > 255)) {
                throw new IllegalArgumentException("priority must be from 0 to 255, but was " + value + ".");
            }
            priority = value;
            return this;
        }

        /** Sets the wire form of a message id that is not a string. */
        public Builder typedMessageId(@Nullable Object value) {
            typedMessageId = AmqpValues.copy("typedMessageId", value);
            return this;
        }

        /** Sets the wire form of a correlation id that is not a string. */
        public Builder typedCorrelationId(@Nullable Object value) {
            typedCorrelationId = AmqpValues.copy("typedCorrelationId", value);
            return this;
        }

        /** Sets the identity of the message's producer. */
        public Builder userId(byte @Nullable [] value) {
            userId = value == null ? null : value.clone();
            return this;
        }

        /** Sets the encoding applied to the body, in ASCII. */
        public Builder contentEncoding(@Nullable String value) {
            contentEncoding = AmqpValues.symbol("contentEncoding", value);
            return this;
        }

        /** Sets when the message was created. */
        public Builder creationTime(@Nullable Instant value) {
            creationTime = value;
            return this;
        }

        /** Sets the message's position in its session. */
        public Builder groupSequence(@Nullable Long value) {
            groupSequence = value;
            return this;
        }

        /** Replaces the message annotations, whose names must be ASCII. */
        public Builder annotations(Map<String, ? extends @Nullable Object> value) {
            annotations = AmqpValues.copySymbolMap("annotations", value);
            return this;
        }

        /** Replaces the delivery annotations, whose names must be ASCII. */
        public Builder deliveryAnnotations(Map<String, ? extends @Nullable Object> value) {
            deliveryAnnotations = AmqpValues.copySymbolMap("deliveryAnnotations", value);
            return this;
        }

        /** Replaces the footer, whose names must be ASCII. */
        public Builder footer(Map<String, ? extends @Nullable Object> value) {
            footer = AmqpValues.copySymbolMap("footer", value);
            return this;
        }

        /** Returns the details. */
        public AmqpDetails build() {
            return new AmqpDetails(copy());
        }

        private Builder copy() {
            Builder copy = new Builder();
            copy.durable = durable;
            copy.priority = priority;
            copy.typedMessageId = typedMessageId;
            copy.typedCorrelationId = typedCorrelationId;
            copy.userId = userId;
            copy.contentEncoding = contentEncoding;
            copy.creationTime = creationTime;
            copy.groupSequence = groupSequence;
            copy.annotations = annotations;
            copy.deliveryAnnotations = deliveryAnnotations;
            copy.footer = footer;
            return copy;
        }
    }
}
