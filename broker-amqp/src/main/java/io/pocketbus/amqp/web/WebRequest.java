package io.pocketbus.amqp.web;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import java.io.IOException;
import java.io.InputStream;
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
    private static final JsonFactory JSON = new JsonFactory();
    private static final long MOST_JSON_TOKENS =
            Math.min(300_000, Runtime.getRuntime().maxMemory() / 1024);

    /**
     * Returns the body for a JSON parser. A tree can take forty times the size of its text, so its parts are counted first.
     *
     * @throws IOException if the body is not JSON
     * @throws IllegalArgumentException if it has too many parts
     */
    public InputStream jsonBody() throws IOException {
        try (JsonParser tokens = JSON.createParser(new ByteBufferBackedInputStream(body.duplicate()))) {
            for (long count = 1; tokens.nextToken() != null; count++) {
                if (count > MOST_JSON_TOKENS) {
                    throw new IllegalArgumentException("The body's JSON has more than " + MOST_JSON_TOKENS
                            + " names, values and brackets. Send it in several requests, or as one string.");
                }
            }
        }
        return new ByteBufferBackedInputStream(body.duplicate());
    }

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
