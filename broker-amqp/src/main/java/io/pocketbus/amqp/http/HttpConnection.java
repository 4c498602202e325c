package io.pocketbus.amqp.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.MalformedChunkCodingException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.RequestHeaderFieldsTooLargeException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParser;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseWriter;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.http.io.SessionOutputBuffer;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.net.URIBuilder;

/** Frames the requests and responses of one HTTP/1.1 connection, in bounded memory. */
final class HttpConnection {
    private static final int MAX_BODY_BYTES = 256 * 1024;
    private static final int MAX_LINE_BYTES = 8 * 1024;
    private static final Http1Config LIMITS = Http1Config.custom()
            .setMaxLineLength(MAX_LINE_BYTES)
            .setMaxHeaderCount(64)
            .build();

    private final InputStream in;
    private final OutputStream out;
    private final SessionInputBuffer input = new SessionInputBufferImpl(MAX_LINE_BYTES, MAX_LINE_BYTES);
    private final SessionOutputBuffer output = new SessionOutputBufferImpl(MAX_LINE_BYTES);

    HttpConnection(InputStream in, OutputStream out) {
        this.in = in;
        this.out = out;
    }

    void serve(Function<Request, Response> handler) throws IOException {
        DefaultHttpRequestParser parser = new DefaultHttpRequestParser(LIMITS);
        try {
            boolean keepAlive = true;
            ClassicHttpRequest head;
            while (keepAlive && (head = parser.parse(input, in)) != null) {
                Request request = read(head);
                keepAlive = HttpVersion.HTTP_1_1.equals(head.getVersion())
                        && !request.header("Connection").equalsIgnoreCase("close");
                write(handler.apply(request), !request.method().equals("HEAD"), keepAlive);
            }
        } catch (Refusal e) {
            write(e.response(), true, false);
        } catch (RequestHeaderFieldsTooLargeException | MessageConstraintException e) {
            write(Response.error(431, "A request may have fewer than 64 headers, each under 8 KB."), true, false);
        } catch (HttpException | MalformedChunkCodingException | URISyntaxException e) {
            write(
                    Response.error(400, "This port speaks AMQP 1.0 and HTTP/1.1, without TLS. " + e.getMessage()),
                    true,
                    false);
        }
    }

    private Request read(ClassicHttpRequest head) throws IOException, HttpException, URISyntaxException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Header header : head.getHeaders()) {
            headers.merge(header.getName(), header.getValue(), (first, second) -> first + ", " + second);
        }
        URIBuilder target = new URIBuilder(head.getRequestUri());
        Map<String, String> query = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (NameValuePair parameter : target.getQueryParams()) {
            query.put(parameter.getName(), parameter.getValue() == null ? "" : parameter.getValue());
        }
        List<String> segments = new ArrayList<>(target.getPathSegments());
        if (!segments.isEmpty() && segments.get(segments.size() - 1).isEmpty()) {
            segments.remove(segments.size() - 1);
        }
        boolean awaitsConsent = "100-continue".equalsIgnoreCase(headers.get("Expect"));
        return new Request(head.getMethod(), segments, query, headers, readBody(head, awaitsConsent));
    }

    private ByteBuffer readBody(ClassicHttpRequest head, boolean awaitsConsent) throws IOException, HttpException {
        long length = DefaultContentLengthStrategy.INSTANCE.determineLength(head);
        checkBodySize(length);
        if (awaitsConsent) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII));
            out.flush();
        }
        // Not closed: closing would read the rest of an oversized body.
        InputStream body = length == ContentLengthStrategy.CHUNKED
                ? new ChunkedInputStream(input, in, LIMITS)
                : new ContentLengthInputStream(input, in, Math.max(length, 0));
        byte[] bytes = body.readNBytes(MAX_BODY_BYTES + 1);
        checkBodySize(bytes.length);
        return ByteBuffer.wrap(bytes);
    }

    private static void checkBodySize(long length) {
        if (length > MAX_BODY_BYTES) {
            throw new Refusal(413, "A request's body may be at most 256 KB.");
        }
    }

    private void write(Response response, boolean withBody, boolean keepAlive) throws IOException {
        byte[] body = response.body().getBytes(UTF_8);
        ClassicHttpResponse head = new BasicClassicHttpResponse(response.status());
        head.addHeader("Content-Type", response.mediaType() + "; charset=utf-8");
        head.addHeader("Content-Length", body.length);
        head.addHeader("X-Content-Type-Options", "nosniff");
        if (!keepAlive) {
            head.addHeader("Connection", "close");
        }
        try {
            new DefaultHttpResponseWriter().write(head, output, out);
        } catch (HttpException e) {
            throw new IOException(e);
        }
        if (withBody) {
            output.write(body, out);
        }
        output.flush(out);
    }
}
