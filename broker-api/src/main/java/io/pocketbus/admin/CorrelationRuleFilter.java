package io.pocketbus.admin;

import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Selects the messages that equal every value it names. Text is compared with case. */
public final class CorrelationRuleFilter implements RuleFilter {
    private final Map<CorrelationField, String> fields;
    private final Map<String, Object> applicationProperties;

    private CorrelationRuleFilter(Builder builder) {
        fields = Collections.unmodifiableMap(new EnumMap<>(builder.fields));
        applicationProperties = RuleValues.copyOf(builder.applicationProperties);
    }

    /** Returns a builder, which needs at least one value. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the correlation id to match, or null for any. */
    public @Nullable String correlationId() {
        return field(CorrelationField.CORRELATION_ID);
    }

    /** Returns the message id to match, or null for any. */
    public @Nullable String messageId() {
        return field(CorrelationField.MESSAGE_ID);
    }

    /** Returns the {@code to} address to match, or null for any. */
    public @Nullable String to() {
        return field(CorrelationField.TO);
    }

    /** Returns the reply address to match, or null for any. */
    public @Nullable String replyTo() {
        return field(CorrelationField.REPLY_TO);
    }

    /** Returns the subject (the label of older clients) to match, or null for any. */
    public @Nullable String subject() {
        return field(CorrelationField.SUBJECT);
    }

    /** Returns the session id to match, or null for any. */
    public @Nullable String sessionId() {
        return field(CorrelationField.SESSION_ID);
    }

    /** Returns the reply session id to match, or null for any. */
    public @Nullable String replyToSessionId() {
        return field(CorrelationField.REPLY_TO_SESSION_ID);
    }

    /** Returns the content type to match, or null for any. */
    public @Nullable String contentType() {
        return field(CorrelationField.CONTENT_TYPE);
    }

    /** Returns the value that a field must have, or null for any. */
    public @Nullable String field(CorrelationField field) {
        return fields.get(field);
    }

    /** Returns the fields that it names, with their values. */
    public Map<CorrelationField, String> fields() {
        return fields;
    }

    /** Returns the application properties to match. */
    public Map<String, Object> applicationProperties() {
        return applicationProperties;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CorrelationRuleFilter that
                && fields.equals(that.fields)
                && applicationProperties.equals(that.applicationProperties);
    }

    @Override
    public int hashCode() {
        return Objects.hash(fields, applicationProperties);
    }

    @Override
    public String toString() {
        Map<String, Object> named = new LinkedHashMap<>();
        fields.forEach((field, value) -> named.put(field.label(), value));
        if (!applicationProperties.isEmpty()) {
            named.put("applicationProperties", applicationProperties);
        }
        return "CorrelationRuleFilter" + named;
    }

    /** Builds a {@link CorrelationRuleFilter}. A field that is left out, or set to null, matches anything. */
    public static final class Builder {
        private final Map<CorrelationField, String> fields = new EnumMap<>(CorrelationField.class);
        private final Map<String, Object> applicationProperties = new LinkedHashMap<>();

        private Builder() {}

        /** Sets the correlation id to match. */
        public Builder correlationId(@Nullable String value) {
            return field(CorrelationField.CORRELATION_ID, value);
        }

        /** Sets the message id to match. */
        public Builder messageId(@Nullable String value) {
            return field(CorrelationField.MESSAGE_ID, value);
        }

        /** Sets the {@code to} address to match. */
        public Builder to(@Nullable String value) {
            return field(CorrelationField.TO, value);
        }

        /** Sets the reply address to match. */
        public Builder replyTo(@Nullable String value) {
            return field(CorrelationField.REPLY_TO, value);
        }

        /** Sets the subject (the label of older clients) to match. */
        public Builder subject(@Nullable String value) {
            return field(CorrelationField.SUBJECT, value);
        }

        /** Sets the session id to match. */
        public Builder sessionId(@Nullable String value) {
            return field(CorrelationField.SESSION_ID, value);
        }

        /** Sets the reply session id to match. */
        public Builder replyToSessionId(@Nullable String value) {
            return field(CorrelationField.REPLY_TO_SESSION_ID, value);
        }

        /** Sets the content type to match. */
        public Builder contentType(@Nullable String value) {
            return field(CorrelationField.CONTENT_TYPE, value);
        }

        /**
         * Adds an application property to match.
         *
         * @throws IllegalArgumentException if a value is not a String, Boolean, Integer, Long, Double, Instant, LocalDateTime or Duration
         */
        public Builder applicationProperty(String name, Object value) {
            applicationProperties.put(name, RuleValues.checked(name, value));
            return this;
        }

        /**
         * Returns the filter.
         *
         * @throws IllegalArgumentException if it names nothing
         */
        public CorrelationRuleFilter build() {
            if (fields.isEmpty() && applicationProperties.isEmpty()) {
                throw new IllegalArgumentException(
                        "A correlation filter must name at least one field or application property. To select every message, use a TrueRuleFilter.");
            }
            return new CorrelationRuleFilter(this);
        }

        /** Sets the value that a field must have. */
        public Builder field(CorrelationField field, @Nullable String value) {
            if (value == null) {
                fields.remove(field);
            } else {
                fields.put(field, value);
            }
            return this;
        }
    }
}
