package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.joined;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Whatever a socket says before it ends its output, as TLS, HTTP, WebSocket, AMQP or none of them, the endpoint closes
 * it, and neither logs a failure nor reports one of its own.
 */
public final class SocketFuzzer {
    private static final String UPGRADE = String.join(
            "\r\n",
            "GET /$servicebus/websocket HTTP/1.1",
            "Host: localhost",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: a",
            "Sec-WebSocket-Protocol: amqp",
            "\r\n");
    private static final String HEADERS =
            "If-Match: *|Expect: 100-continue|Transfer-Encoding: chunked|Content-Length: -1"
                    + "|Content-Length: 1|Content-Length: 99999999999|Connection: close|Upgrade: websocket|Origin: null"
                    + "|Authorization: SharedAccessSignature sr=a|BrokerProperties: {}";

    private final Choices choices;

    private SocketFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        String answer = OwnEndpoint.exchange(new SocketFuzzer(data).stream());
        if (answer.startsWith("HTTP/1.1 101")) {
            Outcomes.note(answer.contains("pocketbus") ? "AMQP in a WebSocket" : "WebSocket");
        } else {
            Outcomes.note(answer.startsWith("HTTP") ? "HTTP" : answer.startsWith("AMQP") ? "AMQP" : "other");
        }
    }

    public static void fuzzerTearDown() {
        OwnEndpoint.close();
    }

    private byte[] stream() {
        return switch (choices.below(8)) {
            case 0 -> joined(bytesOf(choices.word("\u0016\3\1|AMQP|AMQP\0\1\0\0|AMQP\2\1\0\0|")), choices.bytes(60));
            case 1, 2, 3, 4 -> joined(request(), choices.oneIn(4) ? request() : new byte[0]);
            default -> joined(choices.damaged(UPGRADE), inWebSocketFrames(FrameFuzzer.conversation(choices, 3)));
        };
    }

    private byte[] request() {
        return choices.damaged(choices.word("GET|HEAD|POST|PUT|DELETE") + " "
                + choices.word("/health|/q|/q/messages|/q/messages/head|/$Resources/queues|/%2F|/%|//|*|http://h/q|a:b")
                + choices.word("|?timeout=0|?%24top=%|?a&&=") + choices.word(" HTTP/1.1| HTTP/1.1| HTTP/1.0")
                + "\r\nHost: localhost\r\n" + choices.several(2, "", () -> choices.word(HEADERS) + "\r\n") + "\r\n"
                + choices.word("|a|1\r\na\r\n0\r\n\r\n"));
    }

    /** Each has a mask of zeros. Now and then one is of any kind, or is damaged. */
    private byte[] inWebSocketFrames(byte[] stream) {
        byte[] frames = {};
        for (int from = 0; from < stream.length; ) {
            int size = Math.min(stream.length - from, 255 - choices.below(255));
            ByteBuffer head =
                    ByteBuffer.allocate(size < 126 ? 6 : 8).put((byte) (choices.oneIn(12) ? choices.below(256) : 0x82));
            head.put((byte) (0x80 | Math.min(size, 126))).putShort((short) (size < 126 ? 0 : size));
            byte[] ping = choices.oneIn(8) ? new byte[] {(byte) 0x89, (byte) 0x80, 0, 0, 0, 0} : new byte[0];
            frames = joined(frames, ping, head.array(), Arrays.copyOfRange(stream, from, from + size));
            from += size;
        }
        return choices.damaged(frames);
    }

    private static byte[] bytesOf(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
