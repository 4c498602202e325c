package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.http.HttpApi;
import io.pocketbus.amqp.web.WebExchange;
import io.pocketbus.amqp.web.WebHandler;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.amqp.web.WebStream;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Calls an HTTP handler without a socket. Its namespace has the queue "q", the topic "t" and its subscription "s". */
final class DirectHttp {
    private final Function<Pocketbus, WebHandler> newHandler;
    private Pocketbus bus;
    private WebHandler handler;

    DirectHttp(Function<Pocketbus, WebHandler> newHandler) {
        this.newHandler = newHandler;
        open();
    }

    static DirectHttp ofEndpoint() {
        return new DirectHttp(bus ->
                new HttpApi(Adapters.connect(bus), new AccessPolicy(List.of(), Map.of(), bus.admin()), true, Map.of()));
    }

    Pocketbus bus() {
        return bus;
    }

    /** Goes on with a new namespace. */
    void reset() {
        bus.close();
        open();
    }

    /** Returns the answer, and fails if that reports a fault of the server's own. */
    WebResponse call(String method, String path, Map<String, String> query, Map<String, String> headers, byte[] body) {
        Map<String, String> allHeaders = ignoringCase(headers);
        allHeaders.put("Host", "localhost");
        WebRequest request = new WebRequest(
                method, List.of(path.split("/")), false, ignoringCase(query), allHeaders, ByteBuffer.wrap(body), false);
        CompletableFuture<WebResponse> answer = new CompletableFuture<>();
        handler.handle(new Exchange(request, answer));
        WebResponse response = answer.orTimeout(20, TimeUnit.SECONDS).join();
        if (response.status() == 500) {
            throw new AssertionError(method + " " + path + " failed: " + new String(response.body(), UTF_8));
        }
        return response;
    }

    private void open() {
        bus = Pocketbus.builder().time(VirtualTime.startingAt(Instant.EPOCH)).build();
        bus.admin().createQueue("q");
        bus.admin().createTopic("t");
        bus.admin().createSubscription("t", "s");
        handler = newHandler.apply(bus);
    }

    private static Map<String, String> ignoringCase(Map<String, String> map) {
        Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(map);
        return copy;
    }

    private record Exchange(WebRequest request, CompletableFuture<WebResponse> answer) implements WebExchange {
        @Override
        public void respond(WebResponse response) {
            check(answer.complete(response), "answered twice");
        }

        @Override
        public WebStream stream(int status, Map<String, String> headers) {
            throw new AssertionError("No target asks for a stream.");
        }

        @Override
        public void onAbandoned(Runnable task) {}
    }
}
