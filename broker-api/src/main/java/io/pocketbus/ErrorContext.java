package io.pocketbus;

import org.jspecify.annotations.Nullable;

/** What a processor's error handler is given. */
public final class ErrorContext {
    private final Throwable exception;
    private final ErrorSource source;
    private final String entityPath;
    private final @Nullable ServiceBusReceivedMessage message;

    ErrorContext(
            Throwable exception, ErrorSource source, String entityPath, @Nullable ServiceBusReceivedMessage message) {
        this.exception = exception;
        this.source = source;
        this.entityPath = entityPath;
        this.message = message;
    }

    /** Returns the failure, as it was thrown. */
    public Throwable exception() {
        return exception;
    }

    /** Returns what the processor was doing. */
    public ErrorSource errorSource() {
        return source;
    }

    /** Returns the path of what the processor reads. */
    public String entityPath() {
        return entityPath;
    }

    /** Returns the message concerned, if there is one. */
    public @Nullable ServiceBusReceivedMessage message() {
        return message;
    }

    @Override
    public String toString() {
        return source + " failed on '" + entityPath + "': " + exception;
    }
}
