package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.http.HttpApi;
import io.pocketbus.amqp.http.RawHttp;
import io.pocketbus.amqp.transport.Limits;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.amqp.web.WebStream;
import io.pocketbus.core.StorageException;
import io.pocketbus.spi.Connection;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** HTTP handlers, mounted on an endpoint or on a port of their own. */
class WebServerTest extends RawFixture {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final String REST = " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    private static final int PART_BYTES = 100_000;

    @Test
    void aMountedHandlerGetsItsRequestsDecodedAndOffTheIoThread() throws IOException {
        settings.key("tests", "secret").mount("$tool", exchange -> {
            WebRequest request = exchange.request();
            List<?> seen = List.of(
                    request.segments(),
                    request.endsWithSlash(),
                    request.query(),
                    Thread.currentThread().getName());
            exchange.respond(WebResponse.of(200, "text/plain", seen.toString()));
        });

        assertThat(RawHttp.exchange(endpoint().port(), "GET /%24tool/a%2Fb+c/?q=x+%C3%A9" + REST))
                .endsWith("[[$tool, a/b+c], true, {q=x é}, pocketbus-http]");
    }

    @Test
    void aHandlerThatThrowsGivesA500AndALineInTheLog() throws IOException {
        try (Log log = new Log();
                WebServer server = WebServer.start(
                        ANY_PORT,
                        exchange -> exchange.respond(WebResponse.empty(200).withHeader("A", "b\r\nC: d")))) {
            assertThat(RawHttp.exchange(server.port(), "GET /" + REST)).startsWith("HTTP/1.1 500");
            assertThat(log.lines("Could not answer")).hasSize(1);
        }
    }

    @Test
    void theHealthCheckFailsOnceStorageHas() throws IOException {
        Connection failed = (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    throw new StorageException("Writing to /data failed", null);
                });
        HttpApi api = new HttpApi(failed, new AccessPolicy(List.of(), Map.of(), bus.admin()), true, Map.of());

        try (WebServer server = WebServer.start(ANY_PORT, api)) {
            assertThat(RawHttp.exchange(server.port(), "GET /health" + REST))
                    .startsWith("HTTP/1.1 503")
                    .doesNotContain("/data");
        }
    }

    @Test
    void anUnexpectedFailureOfTheNamespaceGivesA500AndALineInTheLog() throws IOException {
        Connection broken = (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    throw new ArithmeticException("a bug");
                });
        HttpApi api = new HttpApi(broken, new AccessPolicy(List.of(), Map.of(), bus.admin()), true, Map.of());

        try (Log log = new Log();
                WebServer server = WebServer.start(ANY_PORT, api)) {
            String replies = RawHttp.exchange(server.port(), "GET /orders" + REST + "POST /orders/messages" + REST);

            assertThat(replies.split("<Error><Code>500</Code>", -1)).hasSize(3);
            assertThat(log.lines("failed unexpectedly")).hasSize(2);
        }
    }

    @Test
    void aStreamWaitsForItsReaderAndThenGoesOn() throws Exception {
        AtomicInteger written = new AtomicInteger();
        CompletableFuture<WebStream> started = new CompletableFuture<>();
        settings.mount("$tool", exchange -> {
            WebStream stream = exchange.stream(200, Map.of());
            stream.onWritable(() -> fill(stream, written, 500));
            fill(stream, written, 500);
            started.complete(stream);
        });
        RawPeer reader = silentPeer();

        reader.write("GET /$tool HTTP/1.0\r\n\r\n".getBytes(UTF_8));

        WebStream stream = started.get();
        await().until(() -> !stream.isWritable());
        assertThat(written).hasValueLessThan(250);
        assertThat(reader.read(Integer.MAX_VALUE).length / PART_BYTES).isEqualTo(500);
    }

    @Test
    void aStreamIsAbandonedWhenItsReaderLeavesOrStopsReading() throws IOException {
        AtomicInteger abandoned = new AtomicInteger();
        settings.limits(new Limits(100, Duration.ofSeconds(1), Duration.ofMinutes(5)))
                .mount("$tool", exchange -> {
                    WebStream stream = exchange.stream(200, Map.of());
                    exchange.onAbandoned(abandoned::incrementAndGet);
                    if (exchange.request().query().containsKey("flood")) {
                        stream.write(new byte[20_000_000]);
                    }
                });
        RawPeer leaver = silentPeer();
        leaver.write(("GET /$tool" + REST).getBytes(UTF_8));
        assertThat(leaver.read(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");

        leaver.close();
        await().until(() -> abandoned.get() == 1);

        silentPeer().write(("GET /$tool?flood" + REST).getBytes(UTF_8));
        await().until(() -> abandoned.get() == 2);
    }

    private static synchronized void fill(WebStream stream, AtomicInteger written, int parts) {
        while (stream.isWritable() && written.get() < parts) {
            stream.write(new byte[PART_BYTES]);
            if (written.incrementAndGet() == parts) {
                stream.close();
            }
        }
    }
}
