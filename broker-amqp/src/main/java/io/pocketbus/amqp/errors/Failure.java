package io.pocketbus.amqp.errors;

import io.pocketbus.ServiceBusException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;

/**
 * A failure in the terms that make the SDKs raise the right exception, over AMQP and over HTTP (WIRE-26).
 *
 * @param condition the AMQP error condition
 * @param description what went wrong
 */
public record Failure(String condition, String description) {
    private static final String ARGUMENT_ERROR = "com.microsoft:argument-error";
    private static final String INTERNAL_ERROR = "amqp:internal-error";
    private static final String NOT_ALLOWED = "amqp:not-allowed";
    private static final String NOT_FOUND = "amqp:not-found";
    private static final String NOT_IMPLEMENTED = "amqp:not-implemented";
    private static final String SESSION_LOCK_LOST = "com.microsoft:session-lock-lost";
    private static final String TRY_AGAIN = "amqp:link:detach-forced";
    private static final String UNKNOWN_TRANSACTION = "amqp:transaction:unknown-id";
    /** A description may quote the client's input, and must fit a frame of 4 KB, as Java's over WebSocket are. */
    private static final int MAX_DESCRIPTION_LENGTH = 1_200;

    /** Cuts a long description. */
    public Failure {
        if (description.length() > MAX_DESCRIPTION_LENGTH) {
            description = description.substring(0, MAX_DESCRIPTION_LENGTH) + "...";
        }
    }

    /** Returns the exception for a part of the protocol that the endpoint lacks. */
    public static ServiceBusException notImplemented(String message) {
        return new ServiceBusException(message, null, NOT_IMPLEMENTED, false);
    }

    /** Returns the exception for a transaction id that the connection does not have. */
    public static ServiceBusException unknownTransaction(String message) {
        return new ServiceBusException(message, null, UNKNOWN_TRANSACTION, false);
    }

    /** Translates what an operation threw. What no client can have caused is logged, and is an internal error. */
    public static Failure of(Throwable thrown) {
        if (thrown instanceof CompletionException && thrown.getCause() != null) {
            return of(thrown.getCause());
        }
        String message = Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
        if (thrown instanceof ServiceBusException refusal) {
            String condition = refusal.condition();
            if (condition == null) {
                return new Failure(refusal.isRetryable() ? TRY_AGAIN : ARGUMENT_ERROR, message);
            }
            // Without these words, the Java SDK retries.
            boolean needsPhrase = condition.equals(NOT_FOUND) && !message.startsWith("The messaging entity ");
            return new Failure(
                    condition, needsPhrase ? "The messaging entity you named could not be found. " + message : message);
        }
        if (thrown instanceof IllegalArgumentException) {
            return new Failure(ARGUMENT_ERROR, message);
        }
        if (thrown instanceof IllegalStateException) {
            return new Failure(NOT_ALLOWED, message);
        }
        LoggerFactory.getLogger(Failure.class).warn("A request failed unexpectedly", thrown);
        return new Failure(INTERNAL_ERROR, thrown.toString());
    }

    /** Returns the status code of an HTTP response, or of a management node's reply. */
    public int status() {
        return switch (condition) {
            case "amqp:unauthorized-access" -> 401;
            case "amqp:link:message-size-exceeded", "amqp:resource-limit-exceeded" -> 403;
            case NOT_FOUND, "com.microsoft:message-not-found" -> 404;
            case "com.microsoft:timeout" -> 408;
            case "com.microsoft:entity-already-exists" -> 409;
            case "com.microsoft:message-lock-lost", SESSION_LOCK_LOST, "com.microsoft:session-cannot-be-locked" -> 410;
            case INTERNAL_ERROR -> 500;
            case NOT_IMPLEMENTED -> 501;
            case "com.microsoft:server-busy", TRY_AGAIN -> 503;
            default -> 400;
        };
    }

    /** Tells whether a session's lock has ended. */
    public boolean isSessionLockLost() {
        return condition.equals(SESSION_LOCK_LOST);
    }

    /** Tells whether the work named a transaction that the connection does not have. */
    public boolean isUnknownTransaction() {
        return condition.equals(UNKNOWN_TRANSACTION);
    }
}
