package io.pocketbus.explorer.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.ClosedException;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.explorer.json.Json;
import org.jspecify.annotations.Nullable;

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
        // The explorer, unlike the endpoint's links, can outlive its namespace.
        int status = failure instanceof ClosedException ? 503 : WebResponse.statusFor(failure);
        return new Refusal(status, status == 500 ? "The explorer failed: " + failure : failure.getMessage());
    }

    int status() {
        return status;
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object().put("message", getMessage());
        Json.putIfPresent(json, "field", field);
        return position < 0 ? json : json.put("position", position);
    }
}
