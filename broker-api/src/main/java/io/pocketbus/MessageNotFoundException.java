package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** No deferred or scheduled message has the given sequence number. */
public final class MessageNotFoundException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public MessageNotFoundException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public MessageNotFoundException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:message-not-found", false);
    }
}
