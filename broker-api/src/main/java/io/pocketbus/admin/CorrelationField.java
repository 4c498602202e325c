package io.pocketbus.admin;

import io.pocketbus.ServiceBusMessage;
import org.jspecify.annotations.Nullable;

/** The fields of a message that a {@link CorrelationRuleFilter} can name, in the order in which Azure lists them. */
public enum CorrelationField {
    /** The correlation id. */
    CORRELATION_ID("correlationId", "CorrelationId", "correlation-id"),
    /** The message id. */
    MESSAGE_ID("messageId", "MessageId", "message-id"),
    /** The {@code to} address. */
    TO("to", "To", "to"),
    /** The reply address. */
    REPLY_TO("replyTo", "ReplyTo", "reply-to"),
    /** The subject, which older clients call the label. */
    SUBJECT("subject", "Label", "label"),
    /** The session id. */
    SESSION_ID("sessionId", "SessionId", "session-id"),
    /** The reply session id. */
    REPLY_TO_SESSION_ID("replyToSessionId", "ReplyToSessionId", "reply-to-session-id"),
    /** The content type. */
    CONTENT_TYPE("contentType", "ContentType", "content-type");

    private final String label;
    private final String azureName;
    private final String amqpName;

    CorrelationField(String label, String azureName, String amqpName) {
        this.label = label;
        this.azureName = azureName;
        this.amqpName = amqpName;
    }

    /** Returns the name that the builders of messages and filters use, such as {@code replyTo}. */
    public String label() {
        return label;
    }

    /** Returns its name in Azure's HTTP API and in {@code Config.json}, such as {@code ReplyTo}. */
    public String azureName() {
        return azureName;
    }

    /** Returns its name in an AMQP request that adds a rule, such as {@code reply-to}. */
    public String amqpName() {
        return amqpName;
    }

    /** Returns its value in a message, or null. */
    public @Nullable String valueIn(ServiceBusMessage message) {
        return switch (this) {
            case CORRELATION_ID -> message.correlationId();
            case MESSAGE_ID -> message.messageId();
            case TO -> message.to();
            case REPLY_TO -> message.replyTo();
            case SUBJECT -> message.subject();
            case SESSION_ID -> message.sessionId();
            case REPLY_TO_SESSION_ID -> message.replyToSessionId();
            case CONTENT_TYPE -> message.contentType();
        };
    }
}
