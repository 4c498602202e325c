package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.core.rules.sql.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something on a message that a correlation filter can name (COR-1). */
sealed interface Field {
    /** The name that the builders of messages and filters use. */
    String label();

    @Nullable
    Object read(ServiceBusMessage message);

    enum Standard implements Field {
        CORRELATION_ID("correlationId"),
        MESSAGE_ID("messageId"),
        SUBJECT("subject"),
        TO("to"),
        REPLY_TO("replyTo"),
        SESSION_ID("sessionId"),
        REPLY_TO_SESSION_ID("replyToSessionId"),
        CONTENT_TYPE("contentType");

        static final List<Standard> ALL = List.of(values());

        private final String label;

        Standard(String label) {
            this.label = label;
        }

        @Override
        public String label() {
            return label;
        }

        @Override
        public @Nullable String read(ServiceBusMessage message) {
            return switch (this) {
                case CORRELATION_ID -> message.correlationId();
                case MESSAGE_ID -> message.messageId();
                case SUBJECT -> message.subject();
                case TO -> message.to();
                case REPLY_TO -> message.replyTo();
                case SESSION_ID -> message.sessionId();
                case REPLY_TO_SESSION_ID -> message.replyToSessionId();
                case CONTENT_TYPE -> message.contentType();
            };
        }

        @Nullable
        String wantedBy(CorrelationRuleFilter filter) {
            return switch (this) {
                case CORRELATION_ID -> filter.correlationId();
                case MESSAGE_ID -> filter.messageId();
                case SUBJECT -> filter.subject();
                case TO -> filter.to();
                case REPLY_TO -> filter.replyTo();
                case SESSION_ID -> filter.sessionId();
                case REPLY_TO_SESSION_ID -> filter.replyToSessionId();
                case CONTENT_TYPE -> filter.contentType();
            };
        }
    }

    /** An application property. Two are equal if their names differ only in case (COR-2). */
    final class Property implements Field {
        private final String name;
        private final String folded;

        Property(String name) {
            this.name = name;
            this.folded = Names.fold(name);
        }

        @Override
        public String label() {
            return "property " + name;
        }

        @Override
        public @Nullable Object read(ServiceBusMessage message) {
            return message.applicationProperties().get(name);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Property that && folded.equals(that.folded);
        }

        @Override
        public int hashCode() {
            return folded.hashCode();
        }
    }
}
