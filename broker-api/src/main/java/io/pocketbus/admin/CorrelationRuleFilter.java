package io.pocketbus.admin;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Selects the messages that equal every value it names. Text is compared with case. */
public final class CorrelationRuleFilter implements RuleFilter {
    private final Map<String, String> fields;
    private final Map<String, Object> applicationProperties;

    private CorrelationRuleFilter(Builder builder) {
        fields = new TreeMap<>(builder.fields);
        applicationProperties = RuleValues.copyOf(builder.applicationProperties);
    }

    /** Returns a builder, which needs at least one value. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the correlation id to match, or null for any. */
    public @Nullable String correlationId() {
        return fields.get("correlationId");
    }

    /** Returns the message id to match, or null for any. */
    public @Nullable String messageId() {
        return fields.get("messageId");
    }

    /** Returns the {@code to} address to match, or null for any. */
    public @Nullable String to() {
        return fields.get("to");
    }

    /** Returns the reply address to match, or null for any. */
    public @Nullable String replyTo() {
        return fields.get("replyTo");
    }

    /** Returns the subject (the label of older clients) to match, or null for any. */
    public @Nullable String subject() {
        return fields.get("subject");
    }

    /** Returns the session id to match, or null for any. */
    public @Nullable String sessionId() {
        return fields.get("sessionId");
    }

    /** Returns the reply session id to match, or null for any. */
    public @Nullable String replyToSessionId() {
        return fields.get("replyToSessionId");
    }

    /** Returns the content type to match, or null for any. */
    public @Nullable String contentType() {
        return fields.get("contentType");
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
        Map<String, Object> named = new LinkedHashMap<>(fields);
        if (!applicationProperties.isEmpty()) {
            named.put("applicationProperties", applicationProperties);
        }
        return "CorrelationRuleFilter" + named;
    }

    /** Builds a {@link CorrelationRuleFilter}. A field that is left out, or set to null, matches anything. */
    public static final class Builder {
        private final Map<String, String> fields = new TreeMap<>();
        private final Map<String, Object> applicationProperties = new LinkedHashMap<>();

        private Builder() {}

        /** Sets the correlation id to match. */
        public Builder correlationId(@Nullable String value) {
            return field("correlationId", value);
        }

        /** Sets the message id to match. */
        public Builder messageId(@Nullable String value) {
            return field("messageId", value);
        }

        /** Sets the {@code to} address to match. */
        public Builder to(@Nullable String value) {
            return field("to", value);
        }

        /** Sets the reply address to match. */
        public Builder replyTo(@Nullable String value) {
            return field("replyTo", value);
        }

        /** Sets the subject (the label of older clients) to match. */
        public Builder subject(@Nullable String value) {
            return field("subject", value);
        }

        /** Sets the session id to match. */
        public Builder sessionId(@Nullable String value) {
            return field("sessionId", value);
        }

        /** Sets the reply session id to match. */
        public Builder replyToSessionId(@Nullable String value) {
            return field("replyToSessionId", value);
        }

        /** Sets the content type to match. */
        public Builder contentType(@Nullable String value) {
            return field("contentType", value);
        }

        /**
         * Adds an application property to match.
         *
         * @throws IllegalArgumentException if a value is not a String, Boolean, Integer, Long, Double, Instant or Duration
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

        private Builder field(String name, @Nullable String value) {
            if (value == null) {
                fields.remove(name);
            } else {
                fields.put(name, value);
            }
            return this;
        }
    }
}
