package io.pocketbus.amqp.web;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * An HTTP request, read to its end.
 *
 * @param method the method, such as {@code GET}
 * @param segments the decoded parts of the whole path; one of them may hold a slash that was escaped
 * @param endsWithSlash whether a slash follows the last segment
 * @param query the decoded parameters, whose names ignore case
 * @param headers the headers, whose names ignore case
 * @param body the body, which is empty if there is none
 * @param secure whether it came over TLS
 */
public record WebRequest(
        String method,
        List<String> segments,
        boolean endsWithSlash,
        Map<String, String> query,
        Map<String, String> headers,
        ByteBuffer body,
        boolean secure) {
    /** Returns the path, without a slash at either end. */
    public String path() {
        return String.join("/", segments);
    }

    /** Returns a header's value, which is empty if it was not sent. */
    public String header(String name) {
        return headers.getOrDefault(name, "");
    }

    /** Tells whether the method is {@code GET} or {@code HEAD}. */
    public boolean isRead() {
        return method.equals("GET") || method.equals("HEAD");
    }
}
