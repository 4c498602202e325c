package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** A message or batch is larger than the entity or batch allows. */
public final class MessageSizeExceededException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public MessageSizeExceededException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public MessageSizeExceededException(String message, @Nullable Throwable cause) {
        super(message, cause, "amqp:link:message-size-exceeded", false);
    }
}
