package io.pocketbus.amqp.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.errors.Failure;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A whole HTTP response.
 *
 * @param status the status, such as 200
 * @param headers the headers, but for those that frame the body
 * @param body the body, which is not copied
 */
@SuppressWarnings("ArrayRecordComponent") // A response is sent once and never compared, and its body may be large.
public record WebResponse(int status, Map<String, String> headers, byte[] body) {
    /** Returns a response without a body. */
    public static WebResponse empty(int status) {
        return new WebResponse(status, Map.of(), new byte[0]);
    }

    /** Returns the status with which the endpoint answers a failure. One that no caller can have caused is logged, and is 500. */
    public static int statusFor(Throwable failure) {
        return Failure.of(failure).status();
    }

    /** Returns a response with a body of that content type. */
    public static WebResponse of(int status, String contentType, byte[] body) {
        return new WebResponse(status, Map.of("Content-Type", contentType), body);
    }

    /** Returns a response whose body is text in UTF-8, which is added to the media type if that names no charset. */
    public static WebResponse of(int status, String mediaType, String text) {
        String contentType = mediaType.contains("charset=") ? mediaType : mediaType + "; charset=utf-8";
        return of(status, contentType, text.getBytes(UTF_8));
    }

    /** Returns this response with one more header. */
    public WebResponse withHeader(String name, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new WebResponse(status, more, body);
    }
}
