package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The upgrade as each SDK spells it, and the frames that follow, as bytes. */
class WebSocketTest extends RawFixture {
    private static final int FINAL = 0x80;
    private static final int CONTINUATION = 0;
    private static final int TEXT = 1;
    private static final int BINARY = 2;
    private static final int CLOSE = 8;
    private static final int PING = 9;
    private static final int PONG = 10;

    @ParameterizedTest
    @CsvSource({
        "/$servicebus/websocket/, amqp, localhost:5672,",
        "https://shop.example/$servicebus/websocket, AMQPWSB10, shop.example,",
        "//$servicebus/websocket, AMQPWSB10, localhost:5672, http://localhost:5672",
        "/, AMQPWSB10, 127.0.0.1:5672, http://127.0.0.1:5672"
    })
    void eachSdksUpgradeIsAccepted(String target, String protocol, String host, String origin) throws IOException {
        assertThat(upgrade(silentPeer(), target, protocol, host, origin))
                .startsWith("HTTP/1.1 101 Switching Protocols\r\n")
                // The answer to the key of RFC 6455's example.
                .contains("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", "Sec-WebSocket-Protocol: " + protocol);
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:5672, https://page.example",
        "localhost:5672, http://localhost:3000",
        "localhost:5672, null",
        "rebound.example:5672, http://rebound.example:5672"
    })
    void aWebPageIsRefusedAndLogged(String host, String origin) throws IOException {
        try (Log log = new Log()) {
            assertThat(upgrade(silentPeer(), "/$servicebus/websocket", "AMQPWSB10", host, origin))
                    .startsWith("HTTP/1.1 403");
            assertThat(log.lines("its WebSocket was refused")).hasSize(1);
        }
    }

    @Test
    void underTlsAPlainPageOnTheSameHostsPort80IsRefused() throws IOException {
        assertThat(upgrade(silentTlsPeer(), "/", "amqp", "localhost", "http://localhost"))
                .startsWith("HTTP/1.1 403");
    }

    @Test
    void anotherSubProtocolIsRefused() throws IOException {
        assertThat(upgrade(silentPeer(), "/", "mqtt", "localhost", null)).startsWith("HTTP/1.1 400");
    }

    @Test
    void theBoundariesOfFramesMeanNothingAndAPingBetweenThemIsAnswered() throws IOException {
        RawPeer peer = silentTlsPeer();
        upgrade(peer, "/", "amqp", "localhost", null);

        send(peer, BINARY, "AM");
        send(peer, FINAL | PING, "still there?");
        assertThat(receive(peer, FINAL | PONG)).isEqualTo("still there?");
        send(peer, FINAL | CONTINUATION, "QP\3");
        send(peer, FINAL | BINARY, "\1\0\0");

        assertThat(receive(peer, FINAL | BINARY)).startsWith("AMQP\3\1\0\0").contains("MSSBCBS");
        send(peer, FINAL | CLOSE, "");
        receive(peer, FINAL | CLOSE);
        peer.expectEnd();
    }

    @Test
    void textOrAFrameThatClaimsGigabytesEndsTheConnection() throws IOException {
        RawPeer talker = silentPeer();
        RawPeer boaster = silentPeer();
        upgrade(talker, "/", "amqp", "localhost", null);
        upgrade(boaster, "/", "amqp", "localhost", null);

        send(talker, FINAL | TEXT, "hello");
        boaster.write(new byte[] {(byte) (FINAL | BINARY), -1, 0, 0, 0, 0, 0x7F, 0, 0, 0, 0, 0, 0, 0});

        talker.expectEnd();
        boaster.expectEnd();
        assertStillServes();
    }

    private static String upgrade(RawPeer peer, String target, String protocol, String host, String origin)
            throws IOException {
        peer.write(("GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                        + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
                        + "Sec-WebSocket-Protocol: " + protocol + "\r\n"
                        + (origin == null ? "" : "Origin: " + origin + "\r\n") + "\r\n")
                .getBytes(UTF_8));
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) peer.read(1)[0]);
        }
        return head.toString();
    }

    /** Sends a short frame, whose mask of zeros leaves it as it is. */
    private static void send(RawPeer peer, int kind, String payload) throws IOException {
        byte[] frame = ("  \0\0\0\0" + payload).getBytes(UTF_8);
        frame[0] = (byte) kind;
        frame[1] = (byte) (0x80 | payload.length());
        peer.write(frame);
    }

    private static String receive(RawPeer peer, int kind) throws IOException {
        byte[] head = peer.read(2);
        assertThat(head[0]).isEqualTo((byte) kind);
        return new String(peer.read(head[1]), UTF_8);
    }
}
