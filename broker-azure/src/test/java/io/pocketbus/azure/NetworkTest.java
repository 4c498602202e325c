package io.pocketbus.azure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.pocketbus.ClientOptions;
import io.pocketbus.RetryMode;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.AmqpEndpoint;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Retries, proxies and a server that goes away, all on this test's own loopback sockets. */
class NetworkTest extends LoopbackFixture {
    private static ClientOptions.Builder impatient() {
        return ClientOptions.builder()
                .retryTotal(2)
                .retryMode(RetryMode.FIXED)
                .retryBackoffFactor(Duration.ofMillis(10))
                .tryTimeout(Duration.ofSeconds(5));
    }

    @Test
    void aClientReconnectsAndCanStillReceive() {
        var sender = remote.getQueueSender("orders");
        var receiver = remote.getQueueReceiver("orders");
        sender.sendMessage(ServiceBusMessage.of("before"));
        receiver.completeMessage(receiveOne(receiver));

        endpoint.close();
        AmqpEndpoint.builder(bus).key("app", KEY).port(endpoint.port()).start();

        sender.sendMessage(ServiceBusMessage.of("after"));
        assertThat(receiveOne(receiver).bodyAsString()).isEqualTo("after");
    }

    @Test
    void aServerThatHangsUpGivesARetryableFailure() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                var client = ServiceBusClient.fromConnectionString(
                        at(server.getLocalPort()), impatient().retryTotal(0).build())) {
            var sending = client.getQueueSender("orders").sendMessageAsync(ServiceBusMessage.of("a"));
            server.accept().close();

            assertThat(sending)
                    .failsWithin(PATIENCE)
                    .withThrowableThat()
                    .havingCause()
                    .isInstanceOfSatisfying(
                            ServiceBusException.class,
                            failure -> assertThat(failure.isRetryable()).isTrue());
        }
    }

    @Test
    void administrationRetriesABusyServiceAsOftenAsItIsTold() throws IOException {
        List<String> userAgents = new CopyOnWriteArrayList<>();
        HttpServer busy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        busy.createContext("/", exchange -> {
            userAgents.add(exchange.getRequestHeaders().getFirst("User-Agent"));
            exchange.sendResponseHeaders(503, -1);
            exchange.close();
        });
        busy.start();
        try (var admin = ServiceBusAdministrationClient.fromConnectionString(
                at(busy.getAddress().getPort()),
                impatient().userAgent("my shop").build())) {
            assertThatThrownBy(admin::listQueues).isInstanceOf(ServiceBusServerBusyException.class);
        } finally {
            busy.stop(0);
        }

        assertThat(userAgents).hasSize(3).allMatch(agent -> agent.startsWith("my-shop"));
    }

    @Test
    void aProxyIsAskedForATunnel() throws IOException {
        try (ServerSocket proxy = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            proxy.setSoTimeout((int) PATIENCE.toMillis());
            ClientOptions options = impatient()
                    .retryTotal(0)
                    .httpProxy(URI.create("http://localhost:" + proxy.getLocalPort()))
                    .build();
            try (var client = ServiceBusClient.fromConnectionString(endpoint.connectionString(), options)) {
                var sending = client.getQueueSender("orders").sendMessageAsync(ServiceBusMessage.of("a"));

                try (Socket socket = proxy.accept()) {
                    assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine())
                            .startsWith("CONNECT localhost:");
                }
                assertThat(sending).failsWithin(PATIENCE);
            }
        }
    }

    private String at(int port) {
        return endpoint.connectionString().replace(":" + endpoint.port(), ":" + port);
    }
}
