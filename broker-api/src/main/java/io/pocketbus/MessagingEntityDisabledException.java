package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** The entity's status forbids the operation. */
public final class MessagingEntityDisabledException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public MessagingEntityDisabledException(String message) {
        this(message, null);
    }

    /** Creates the exception with its cause. */
    public MessagingEntityDisabledException(String message, @Nullable Throwable cause) {
        super(message, cause, "com.microsoft:entity-disabled", true);
    }
}
