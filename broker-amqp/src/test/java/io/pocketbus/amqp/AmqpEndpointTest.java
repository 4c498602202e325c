package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Open;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AmqpEndpointTest {
    private final Pocketbus bus = Pocketbus.create();

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void theConnectionStringIsThatOfAnEmulatorOnLoopback() {
        try (AmqpEndpoint endpoint = AmqpEndpoint.start(bus)) {
            assertThat(endpoint.connectionString())
                    .startsWith("Endpoint=sb://localhost:" + endpoint.port() + ";")
                    .endsWith(";UseDevelopmentEmulator=true");
        }
    }

    @Test
    void anAddressOtherThanLoopbackRequiresAKey() {
        assertThatThrownBy(() -> AmqpEndpoint.builder(bus).host("0.0.0.0").start())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("requires a key");
    }

    @Test
    void aPortIsTakenUntilItsEndpointCloses() throws IOException {
        AmqpEndpoint first = AmqpEndpoint.start(bus);
        var samePort = AmqpEndpoint.builder(bus).port(first.port());
        assertThatThrownBy(samePort::start)
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("port " + first.port());

        try (RawPeer client = new RawPeer(first.port()).authenticate().begin(new Open(), 1)) {
            first.close();
            first.close();
            assertThat(client.expect(Close.class).getError().getCondition()).hasToString("amqp:connection:forced");
        }

        samePort.start().close();
    }

    @Test
    void bothPortsAnswerHttp() throws IOException {
        try (AmqpEndpoint endpoint = AmqpEndpoint.builder(bus).httpPort(0).start()) {
            assertThat(endpoint.httpPort()).isNotEqualTo(endpoint.port());
            for (int port : new int[] {endpoint.port(), endpoint.httpPort()}) {
                try (InputStream health = URI.create("http://localhost:" + port + "/health")
                        .toURL()
                        .openStream()) {
                    assertThat(new String(health.readAllBytes(), UTF_8)).contains("healthy");
                }
            }
        }
    }

    @Test
    void theEndpointClosesWithItsNamespace() throws IOException {
        try (AmqpEndpoint endpoint = AmqpEndpoint.start(bus);
                RawPeer client = new RawPeer(endpoint.port()).authenticate().begin(new Open(), 1)) {
            bus.close();

            client.expect(Close.class);
            assertThatThrownBy(() -> AmqpEndpoint.start(bus)).isInstanceOf(IllegalStateException.class);
        }
    }
}
