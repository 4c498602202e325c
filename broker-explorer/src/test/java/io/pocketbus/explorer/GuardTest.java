package io.pocketbus.explorer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.amqp.AmqpEndpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who gets an answer. Requests are written by hand, since Java's client will not set a Host. */
class GuardTest extends ExplorerFixture {
    private static final String OWN = "Host: localhost:1";

    @Test
    void anotherSiteCanNeitherReadNorAct() throws IOException {
        bus.admin().createQueue("orders");
        sendTo("orders", "a");

        assertThat(ask("POST /api/reset", OWN, "Origin: https://other.example")).startsWith("HTTP/1.1 403");
        assertThat(ask("POST /api/reset", OWN, "Origin: http://localhost:2")).startsWith("HTTP/1.1 403");
        assertThat(ask("POST /api/reset", OWN, "Origin: null")).startsWith("HTTP/1.1 403");
        assertThat(ask("GET /api/entities", OWN, "Sec-Fetch-Site: same-site")).startsWith("HTTP/1.1 403");
        assertThat(bus.inspect("orders")).hasSize(1);
        assertThat(ask("POST /api/reset", OWN, "Origin: http://localhost:1", "Sec-Fetch-Site: same-origin"))
                .startsWith("HTTP/1.1 200");
    }

    @Test
    void aNameThatWasReboundToLoopbackIsRefused() throws IOException {
        assertThat(ask("GET /api/entities", "Host: localhost.other.example", "Sec-Fetch-Site: same-origin"))
                .startsWith("HTTP/1.1 403");
    }

    @Test
    void thePageCannotBeFramedAndLoadsOnlyItsOwnFiles() throws IOException {
        assertThat(ask("GET /", OWN))
                .contains("default-src 'none'", "frame-ancestors 'none'", "connect-src 'self'")
                .doesNotContain("unsafe-");
        assertThat(ask("GET /vendor/preact/preact.module.js", OWN))
                .startsWith("HTTP/1.1 200")
                .contains("text/javascript");
        assertThat(ask("GET /..%2FExplorer.class", OWN)).matches("(?s)HTTP/1.1 40[04].*");
    }

    @Test
    void onAnEndpointWithAKeyTheDataNeedsThatKey() throws IOException {
        AmqpEndpoint.Builder builder = AmqpEndpoint.builder(bus).key("root", "secret");
        Explorer.mount(builder, bus, "secret");
        try (AmqpEndpoint endpoint = builder.start()) {
            int port = endpoint.port();
            String entities = "GET /$explorer/api/entities";

            assertThat(ask(port, entities, OWN)).startsWith("HTTP/1.1 401");
            assertThat(ask(port, entities, OWN, "Authorization: Bearer secrets"))
                    .startsWith("HTTP/1.1 401");
            assertThat(ask(port, entities, "Host: bus.example", "Authorization: Bearer secret"))
                    .startsWith("HTTP/1.1 200");
            assertThat(ask(port, "GET /$explorer/", OWN)).startsWith("HTTP/1.1 200");
            assertThat(ask(port, "GET /$explorer", OWN))
                    .startsWith("HTTP/1.1 308")
                    .contains("./$explorer/");
        }
    }

    @Test
    void anEndpointWithAKeyOrTokenServesNoExplorerThatAdmitsAnyone() {
        for (AmqpEndpoint.Builder builder : List.of(
                AmqpEndpoint.builder(bus).key("root", "secret"),
                AmqpEndpoint.builder(bus).bearerToken("secret"))) {
            Explorer.mount(builder, bus, null);

            assertThatThrownBy(builder::start).hasMessageContaining("/$explorer would admit anyone");
            assertThatThrownBy(() -> Explorer.mount(builder, bus, "")).hasMessageContaining("blank");
        }
    }

    private String ask(String request, String... headers) throws IOException {
        return ask(explorer.uri().getPort(), request, headers);
    }

    private static String ask(int port, String request, String... headers) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            String text = request + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(text.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
