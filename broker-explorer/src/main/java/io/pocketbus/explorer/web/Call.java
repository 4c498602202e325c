package io.pocketbus.explorer.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.amqp.web.WebExchange;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.amqp.web.WebStream;
import io.pocketbus.explorer.json.Fields;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.spi.EntityPath;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request: its parameters and body, and the answer with the headers that every answer has. */
public final class Call {
    static final String NOTHING_ALLOWED =
            "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private static final Map<String, String> PROTECTIONS = Map.of(
            "Content-Security-Policy", NOTHING_ALLOWED,
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "same-origin",
            "Cache-Control", "no-store");

    private enum Flag {
        FALSE,
        TRUE
    }

    private final WebExchange exchange;

    Call(WebExchange exchange) {
        this.exchange = exchange;
    }

    public @Nullable String optional(String parameter) {
        return request().query().get(parameter);
    }

    public String required(String parameter) {
        String value = optional(parameter);
        if (value == null || value.isEmpty()) {
            throw new IllegalArgumentException("The query parameter '" + parameter + "' is missing.");
        }
        return value;
    }

    /** Returns the entity or sub-queue that the parameter {@code path} names. */
    public EntityPath path() {
        return EntityPath.parse(required("path"));
    }

    public boolean flag(String parameter) {
        return choice(parameter, Flag.class) == Flag.TRUE;
    }

    public long number(String parameter) {
        return Json.wholeNumber(parameter, required(parameter), 0, Long.MAX_VALUE);
    }

    public long number(String parameter, long otherwise) {
        return optional(parameter) == null ? otherwise : number(parameter);
    }

    /** Returns a parameter that says how many things are wanted. */
    public int limit(String parameter, int otherwise, int most) {
        String text = optional(parameter);
        return text == null ? otherwise : (int) Json.wholeNumber(parameter, text, 1, most);
    }

    public <E extends Enum<E>> @Nullable E choice(String parameter, Class<E> choices) {
        String text = optional(parameter);
        return text == null ? null : Json.constant(parameter, text, choices);
    }

    /** Returns the body as a JSON object. No body is an empty one. */
    public Fields body() {
        return Fields.parse(request());
    }

    /** Answers with a file to save, which a browser will not show. */
    public void respondWithFile(String name, String contentType, byte[] content) {
        respond(WebResponse.of(200, contentType, content)
                .withHeader("Content-Disposition", "attachment; filename=\"" + name + "\""));
    }

    WebRequest request() {
        return exchange.request();
    }

    void respond(int status, JsonNode json) {
        respond(WebResponse.of(status, "application/json", Json.line(json)));
    }

    void respond(WebResponse response) {
        exchange.respond(new WebResponse(response.status(), protect(response.headers()), response.body()));
    }

    WebStream stream() {
        return exchange.stream(200, protect(Map.of("Content-Type", "application/x-ndjson")));
    }

    void onAbandoned(Runnable task) {
        exchange.onAbandoned(task);
    }

    private static Map<String, String> protect(Map<String, String> headers) {
        Map<String, String> all = new HashMap<>(PROTECTIONS);
        all.putAll(headers);
        return all;
    }
}
