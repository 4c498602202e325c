package io.pocketbus.amqp.http;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * An HTTP request, read to its end.
 *
 * @param segments the decoded parts of the path; one of them may hold a slash (WIRE-29)
 * @param headers the headers, whose names ignore case
 */
record Request(
        String method, List<String> segments, Map<String, String> query, Map<String, String> headers, ByteBuffer body) {
    /** Returns the path, without a slash at either end. */
    String path() {
        return String.join("/", segments);
    }

    /** Returns a header's value, which is empty if it was not sent. */
    String header(String name) {
        return headers.getOrDefault(name, "");
    }

    boolean isRead() {
        return method.equals("GET") || method.equals("HEAD");
    }
}
