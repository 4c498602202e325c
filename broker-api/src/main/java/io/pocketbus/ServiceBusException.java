package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** A failure reported by the broker, or met on the way to it. Subclasses name the kinds worth catching. */
public class ServiceBusException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String condition;
    private final boolean retryable;

    /** Creates a failure of no particular kind. */
    public ServiceBusException(String message) {
        this(message, null);
    }

    /** Creates a failure of no particular kind, with its cause. */
    public ServiceBusException(String message, @Nullable Throwable cause) {
        this(message, cause, null, false);
    }

    /** Creates a failure with the given {@linkplain #condition() condition} and {@linkplain #isRetryable() retry advice}. */
    public ServiceBusException(
            String message, @Nullable Throwable cause, @Nullable String condition, boolean retryable) {
        super(message, cause);
        this.condition = condition;
        this.retryable = retryable;
    }

    /** Returns the failure for an operation that the entity forbids, whose condition is {@code amqp:not-allowed}. */
    public static ServiceBusException notAllowed(String message) {
        return new ServiceBusException(message, null, "amqp:not-allowed", false);
    }

    /** Returns whether the same call may succeed later, which is when Microsoft's Python client retries it. */
    public final boolean isRetryable() {
        return retryable;
    }

    /** Returns the AMQP error condition that Service Bus gives this failure, or null if it has none. */
    public final @Nullable String condition() {
        return condition;
    }
}
