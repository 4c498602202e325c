package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pocketbus.amqp.http.RawHttp;
import io.pocketbus.amqp.transport.Limits;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The ways into one port, and the line in the log for a client that finds none. */
class HandshakeTest extends RawFixture {
    private static final String FAILED = "could not connect";

    private final Log log = new Log();

    @AfterEach
    void restoreLog() {
        log.close();
    }

    @Test
    void onePortServesAmqpAndHttpWithAndWithoutTls() throws Exception {
        RawPeer secure = silentTlsPeer().authenticate().begin(new Open(), RawPeer.WIDE_WINDOW);
        assertThat(secure.transfer(secure.attachSender("orders"), MESSAGE)).isInstanceOf(Accepted.class);
        assertStillServes();

        for (String origin : new String[] {"http://localhost:", "https://localhost:", "https://127.0.0.1:"}) {
            String url = origin + endpoint().port() + "/orders";
            assertThat(get(url).body()).contains("<id>" + url + "</id>");
        }
        assertThat(log.lines("WARN")).isEmpty();
    }

    @Test
    void aClientThatSkipsSaslMaySendFramesOfTheSizeThatOpenNames() throws IOException {
        RawPeer peer = silentPeer().greet().begin(new Open(), RawPeer.WIDE_WINDOW);

        assertThat(peer.transfer(peer.attachSender("orders"), RawPeer.encode(new Data(new byte[50_000]))))
                .isInstanceOf(Accepted.class);
    }

    @Test
    void withoutAKeyAnyLoginPasses() throws IOException {
        assertThat(silentPeer().logIn("anyone", "anything")).isEqualTo(SaslCode.OK);
        assertThat(silentPeer().logIn("$jwt", "made-up")).isEqualTo(SaslCode.OK);
    }

    @Test
    void aClientThatDistrustsTheCertificateIsLoggedOnceHoweverOftenItTries() throws IOException {
        try (AmqpEndpoint other =
                AmqpEndpoint.builder(bus).certificateHost("other.example").start()) {
            for (int i = 0; i < 3; i++) {
                try (RawPeer peer =
                        new RawPeer(endpoint().port(), other.sslContext().getSocketFactory())) {
                    assertThatThrownBy(peer::greet).isInstanceOf(SSLException.class);
                }
            }
        }

        await().until(() -> !log.lines(FAILED).isEmpty());
        assertStillServes();
        assertThat(log.lines("WARN")).singleElement().asString().contains(FAILED, "certificatePem()");
    }

    @Test
    void aClientThatRefusesTheCertificateAsOpenSslDoesIsToldWhatToTrust() throws IOException {
        SSLEngine client = endpoint().sslContext().createSSLEngine();
        client.setUseClientMode(true);
        ByteBuffer hello = ByteBuffer.allocate(client.getSession().getPacketBufferSize());
        client.wrap(ByteBuffer.allocate(0), hello);
        byte[] unencryptedUnknownAuthorityAlert = {0x15, 3, 3, 0, 2, 2, 48};
        RawPeer curl = silentPeer();

        curl.write(Arrays.copyOf(hello.array(), hello.position()));
        curl.read(1);
        curl.write(unencryptedUnknownAuthorityAlert);

        curl.expectEnd();
        await().until(() -> !log.lines(FAILED).isEmpty());
        assertThat(log.lines("WARN")).singleElement().asString().contains("certificatePem()");
    }

    @Test
    void anotherVersionOfAmqpIsLogged() throws IOException {
        RawPeer rabbit = silentPeer();

        rabbit.write(new byte[] {'A', 'M', 'Q', 'P', 0, 0, 9, 1});

        rabbit.expectEnd();
        assertThat(log.lines("WARN")).singleElement().asString().contains(FAILED, "only AMQP 1.0");
    }

    @Test
    void aTlsHandshakeThatStallsIsClosed() throws IOException {
        settings.limits(new Limits(100, Duration.ofMillis(300), Duration.ofMinutes(5)));
        RawPeer peer = silentPeer();

        peer.write(new byte[] {0x16, 3, 1, 1, 0, 1});

        peer.expectEnd();
    }

    @Test
    void offLoopbackOnlyTlsAndTheHealthCheckAreServed() throws Exception {
        String key = UUID.randomUUID().toString();
        settings.host("0.0.0.0").key("tests", key).bearerToken(key);
        RawPeer plain = silentPeer();
        String headers = " HTTP/1.1\r\nHost: bus\r\nAuthorization: " + key + "\r\n";

        plain.write("AMQP\3\1\0\0".getBytes(UTF_8));

        assertThat(plain.read(8)).isEmpty();
        assertThat(log.lines(FAILED)).singleElement().asString().contains("--allow-plain-text");
        assertThat(plainHttp("GET /orders" + headers))
                .startsWith("HTTP/1.1 403")
                .contains("only TLS");
        assertThat(plainHttp("GET /" + headers + "Upgrade: websocket\r\n")).startsWith("HTTP/1.1 403");
        assertThat(plainHttp("GET /health" + headers)).startsWith("HTTP/1.1 200");
        assertThat(silentTlsPeer().logIn("tests", key)).isEqualTo(SaslCode.OK);
        assertThat(endpoint().connectionString()).isEqualTo(endpoint().tlsConnectionString());
    }

    @Test
    void offLoopbackPlainTextCanBeAskedFor() throws IOException {
        String key = UUID.randomUUID().toString();
        settings.host("0.0.0.0").key("tests", key).allowPlainText();

        assertThat(silentPeer().logIn("tests", key)).isEqualTo(SaslCode.OK);
    }

    @Test
    void underTlsTooWhatNeverLeftIsGivenBackAndWhatWasReadIsNot() throws IOException {
        given(400, 100_000);
        RawPeer peer = silentTlsPeer().authenticate().begin(new Open(), RawPeer.WIDE_WINDOW);
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 400, false);
        peer.expectMessage();
        assertStillServes();
        assertThat(activeCount()).isGreaterThan(200);

        endpoint().close();

        int read = 1 + messagesUntilTheEnd(peer);
        // The message that was on its way may have been seen, so it is not given back.
        assertThat(receiver.peekMessages(1).get(0).sequenceNumber()).isBetween(read + 1L, read + 2L);
    }

    private static int messagesUntilTheEnd(RawPeer peer) {
        int count = 0;
        try {
            while (true) {
                peer.expectMessage();
                count++;
            }
        } catch (IOException | RuntimeException | AssertionError closedOrCutShort) {
            return count;
        }
    }

    private String plainHttp(String head) throws IOException {
        return RawHttp.exchange(endpoint().port(), head + "\r\n");
    }

    private HttpResponse<String> get(String url) throws IOException, InterruptedException {
        return HttpClient.newBuilder()
                .sslContext(endpoint().sslContext())
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
    }
}
