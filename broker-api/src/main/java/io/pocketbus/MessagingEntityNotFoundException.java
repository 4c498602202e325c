package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The queue, topic, subscription or rule does not exist. */
public final class MessagingEntityNotFoundException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public MessagingEntityNotFoundException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public MessagingEntityNotFoundException(String message, @Nullable Throwable cause) {
        super(message, cause, "amqp:not-found", false);
    }
}
