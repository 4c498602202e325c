package io.pocketbus.amqp.management;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request that succeeded.
 *
 * @param status its code, as in HTTP
 * @param body its named results
 */
record Reply(int status, Map<String, ? extends @Nullable Object> body) {
    static final Reply OK = new Reply(200, Map.of());
    static final Reply ACCEPTED = new Reply(202, Map.of());

    static Reply of(String name, @Nullable Object value) {
        return new Reply(200, Collections.singletonMap(name, value));
    }

    /** An empty list has the status 204 (WIRE-21). */
    static Reply ofList(String name, List<?> items) {
        return new Reply(items.isEmpty() ? 204 : 200, Map.of(name, items));
    }

    String description() {
        return status == 202 ? "Accepted" : status == 204 ? "No Content" : "OK";
    }
}
