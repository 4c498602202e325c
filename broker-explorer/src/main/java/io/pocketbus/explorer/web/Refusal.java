package io.pocketbus.explorer.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.ClosedException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.explorer.json.Json;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Why a request was not carried out, with its HTTP status. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final @Nullable String field;
    private final int position;

    public Refusal(int status, @Nullable String message) {
        this(status, message, null, -1);
    }

    /** Blames a field of the request's body and, unless the position is negative, a place in its text. */
    public Refusal(int status, @Nullable String message, @Nullable String field, int position) {
        super(message, null, false, false);
        this.status = status;
        this.field = field;
        this.position = position;
    }

    static Refusal of(RuntimeException failure) {
        if (failure instanceof Refusal refusal) {
            return refusal;
        }
        int status = statusOf(failure);
        if (status == 500) {
            LoggerFactory.getLogger(Refusal.class).warn("The explorer failed.", failure);
            return new Refusal(status, "The explorer failed: " + failure);
        }
        return new Refusal(status, failure.getMessage());
    }

    int status() {
        return status;
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object().put("message", getMessage());
        Json.putIfPresent(json, "field", field);
        return position < 0 ? json : json.put("position", position);
    }

    private static int statusOf(RuntimeException failure) {
        if (failure instanceof MessagingEntityNotFoundException || failure instanceof MessageNotFoundException) {
            return 404;
        } else if (failure instanceof MessagingEntityAlreadyExistsException) {
            return 409;
        } else if (failure instanceof ClosedException) {
            return 503;
        } else if (failure instanceof ServiceBusException refusal) {
            return refusal.isRetryable() ? 503 : 400;
        }
        return failure instanceof IllegalArgumentException ? 400 : 500;
    }
}
