package io.pocketbus.amqp.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.shaded.netty.buffer.ByteBuf;
import io.pocketbus.shaded.netty.buffer.ByteBufUtil;
import io.pocketbus.shaded.netty.handler.codec.TooLongFrameException;
import io.pocketbus.shaded.netty.handler.codec.http.HttpMethod;
import io.pocketbus.shaded.netty.handler.codec.http.HttpObject;
import io.pocketbus.shaded.netty.handler.codec.http.HttpRequest;
import io.pocketbus.shaded.netty.handler.codec.http.HttpUtil;
import io.pocketbus.shaded.netty.handler.codec.http.QueryStringDecoder;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Puts one HTTP request together from its head and the parts of its body, within the limits of size. */
final class HttpRequestReader {
    private static final int KB = 1024;

    private final HttpRequest head;
    private final URI target;
    private final int maxBodyBytes;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    HttpRequestReader(HttpRequest head) throws Unacceptable {
        this.head = head;
        if (head.headers().entries().stream()
                .anyMatch(h -> h.getValue().length() > BoundedRequestDecoder.MAX_LINE_BYTES)) {
            throw headTooLarge();
        }
        try {
            target = new URI(head.uri());
        } catch (URISyntaxException e) {
            throw new Unacceptable(400, "The request's target is not a URI. " + e.getMessage());
        }
        if (target.isOpaque()) {
            throw new Unacceptable(400, "The request's target must be a path.");
        }
        // Only a POST carries messages, of which a batch of 1 MB grows in Base64.
        maxBodyBytes = head.method().equals(HttpMethod.POST) ? 2048 * KB : 256 * KB;
        checkBodySize(HttpUtil.getContentLength(head, 0L));
    }

    static void checkDecoded(HttpObject part) throws Unacceptable {
        Throwable failure = part.decoderResult().cause();
        if (failure instanceof TooLongFrameException) {
            throw headTooLarge();
        } else if (failure != null) {
            throw new Unacceptable(400, "The request is not HTTP/1.1: " + failure.getMessage());
        }
    }

    HttpRequest head() {
        return head;
    }

    void add(ByteBuf part) throws Unacceptable {
        checkBodySize((long) body.size() + part.readableBytes());
        body.writeBytes(ByteBufUtil.getBytes(part));
    }

    WebRequest finish(boolean secure) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Map.Entry<String, String> header : head.headers()) {
            // Netty gives a character for each byte, and clients that go beyond ASCII send UTF-8.
            String value = new String(header.getValue().getBytes(ISO_8859_1), UTF_8);
            headers.merge(header.getKey(), value, (first, second) -> first + ", " + second);
        }
        Map<String, String> query = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (target.getRawQuery() != null) {
            new QueryStringDecoder(target.getRawQuery(), false)
                    .parameters()
                    .forEach((name, values) -> query.put(name, values.get(values.size() - 1)));
        }
        String path = target.getRawPath();
        List<String> segments = Arrays.stream(path.split("/"))
                .skip(path.isEmpty() || path.startsWith("/") ? 1 : 0)
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
        return new WebRequest(
                head.method().name(),
                segments,
                path.endsWith("/"),
                query,
                headers,
                ByteBuffer.wrap(body.toByteArray()),
                secure);
    }

    private void checkBodySize(long length) throws Unacceptable {
        if (length > maxBodyBytes) {
            throw new Unacceptable(
                    413, "The body of a " + head.method() + " request may be at most " + maxBodyBytes / KB + " KB.");
        }
    }

    private static Unacceptable headTooLarge() {
        return new Unacceptable(431, "A request may have fewer than 64 headers, each under 8 KB, and 64 KB in all.");
    }

    /** A request that no handler gets to see, and after which its connection cannot go on. */
    static final class Unacceptable extends Exception {
        private static final long serialVersionUID = 1L;

        final int status;

        Unacceptable(int status, String detail) {
            super(detail, null, false, false);
            this.status = status;
        }
    }
}
