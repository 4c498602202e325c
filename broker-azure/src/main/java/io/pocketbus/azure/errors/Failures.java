package io.pocketbus.azure.errors;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.amqp.exception.AmqpErrorCondition;
import com.azure.core.amqp.exception.AmqpException;
import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.exception.HttpResponseException;
import com.azure.core.exception.ResourceNotFoundException;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.ServiceBusAuthorizationException;
import io.pocketbus.ServiceBusCommunicationException;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.SessionCannotBeLockedException;
import io.pocketbus.SessionLockLostException;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives each failure of the SDK the exception that the embedded broker would throw. */
public final class Failures {
    /** How the SDK words the refusal of a token, as opposed to a token without the right. */
    private static final String TOKEN_REFUSED = "status-code: 401";

    private static final String ERROR_CONTEXT = ", errorContext[";

    private Failures() {}

    /** Translates a failure by the first of its causes that says what happened; the SDK wraps them variously. */
    public static RuntimeException translate(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            RuntimeException known = recognize(cause);
            if (known != null) {
                return known;
            }
        }
        return new ServiceBusException(text(failure), failure);
    }

    /** Returns the refusal of something that the service could do, but that the SDK has no call for. */
    public static ServiceBusException notInSdk(String what, String remedy) {
        return new ServiceBusException(
                "Microsoft's Java SDK, which broker-azure uses, cannot " + what + ". " + remedy,
                null,
                "amqp:not-implemented",
                false);
    }

    private static @Nullable RuntimeException recognize(Throwable failure) {
        String text = text(failure);
        if (failure instanceof ServiceBusException || failure instanceof IllegalArgumentException) {
            return (RuntimeException) failure;
        } else if (failure instanceof AmqpException amqp) {
            return ofAmqp(amqp, text);
        } else if (failure instanceof HttpResponseException http) {
            return ofHttp(http, text);
        } else if (failure instanceof UnsupportedOperationException) {
            return new ServiceBusException(text, failure, "amqp:not-allowed", false);
        } else if (failure instanceof TimeoutException) {
            return new OperationTimeoutException("The service did not answer in time. " + text, failure);
        } else if (failure instanceof IOException) {
            return new ServiceBusConnectionException("The service cannot be reached. " + text, failure);
        }
        return null;
    }

    private static @Nullable RuntimeException ofAmqp(AmqpException failure, String text) {
        AmqpErrorCondition condition = failure.getErrorCondition();
        if (condition == null) {
            if (failure.getCause() != null) {
                return null;
            }
            return failure.isTransient()
                    ? new ServiceBusCommunicationException(text, failure)
                    : new ServiceBusException(text, failure);
        }
        return switch (condition) {
            case NOT_FOUND -> new MessagingEntityNotFoundException(text, failure);
            case ENTITY_DISABLED_ERROR -> new MessagingEntityDisabledException(text, failure);
            case ENTITY_ALREADY_EXISTS -> new MessagingEntityAlreadyExistsException(text, failure);
            case MESSAGE_NOT_FOUND -> new MessageNotFoundException(text, failure);
            case MESSAGE_LOCK_LOST -> new MessageLockLostException(text, failure);
            case SESSION_LOCK_LOST -> new SessionLockLostException(text, failure);
            case SESSION_CANNOT_BE_LOCKED -> new SessionCannotBeLockedException(text, failure);
            case LINK_PAYLOAD_SIZE_EXCEEDED -> new MessageSizeExceededException(text, failure);
            case RESOURCE_LIMIT_EXCEEDED -> new ServiceBusQuotaExceededException(text, failure);
            case SERVER_BUSY_ERROR -> new ServiceBusServerBusyException(text, failure);
            case TIMEOUT_ERROR -> new OperationTimeoutException(text, failure);
            case UNAUTHORIZED_ACCESS ->
                text.startsWith(TOKEN_REFUSED)
                        ? new ServiceBusAuthenticationException(text, failure)
                        : new ServiceBusAuthorizationException(text, failure);
            case PROTON_IO, CONNECTION_FORCED, CONNECTION_FRAMING_ERROR, CONNECTION_REDIRECT ->
                new ServiceBusConnectionException("The service cannot be reached. " + text, failure);
            case LINK_DETACH_FORCED, LINK_STOLEN, OPERATION_CANCELLED ->
                new ServiceBusCommunicationException(text, failure);
            case ARGUMENT_ERROR, ARGUMENT_OUT_OF_RANGE_ERROR -> new IllegalArgumentException(text, failure);
            default -> new ServiceBusException(text, failure, condition.getErrorCondition(), failure.isTransient());
        };
    }

    /** Keeps no cause: it holds the request, with its token and any keys that were being set. */
    private static RuntimeException ofHttp(HttpResponseException failure, String text) {
        if (failure instanceof ClientAuthenticationException || failure.getResponse() == null) {
            return new ServiceBusAuthenticationException(text, null);
        }
        int status = failure instanceof ResourceNotFoundException
                ? 404
                : failure.getResponse().getStatusCode();
        return switch (status) {
            case 400 -> new IllegalArgumentException(text);
            case 401 -> new ServiceBusAuthenticationException(text, null);
            // Azure answers 403 to a forbidden operation as well as to a quota, and tells them apart by a sub-code.
            case 403 ->
                text.contains("SubCode=40301")
                        ? ServiceBusException.notAllowed(text)
                        : new ServiceBusQuotaExceededException(text, null);
            case 404 -> new MessagingEntityNotFoundException(text, null);
            case 408 -> new OperationTimeoutException(text, null);
            // This sub-code is a conflict with another operation in progress.
            case 409 ->
                text.contains("SubCode=40901")
                        ? new ServiceBusServerBusyException(text, null)
                        : new MessagingEntityAlreadyExistsException(text, null);
            case 429, 503 -> new ServiceBusServerBusyException(text, null);
            default -> new ServiceBusException(text, null, null, status >= 500);
        };
    }

    private static String text(Throwable failure) {
        String text =
                requireNonNullElse(failure.getMessage(), failure.getClass().getName());
        int context = text.lastIndexOf(ERROR_CONTEXT);
        return context < 0 ? text : text.substring(0, context);
    }
}
