package io.pocketbus.amqp.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;

/** One HTTP connection. Unlike the JDK's clients, it never repeats a request or opens another socket by itself. */
public final class HttpPeer implements AutoCloseable {
    /** The body of an answer in chunks is left unread. */
    public record Answer(int status, Map<String, String> headers, String body) {}

    private final Socket socket;
    private final DataInputStream in;

    HttpPeer(Socket socket) throws IOException {
        this.socket = socket;
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /** Makes a request such as {@code GET /health}. */
    public Answer call(String request, String body, String... headers) throws IOException {
        ask(request, body, headers);
        return answer();
    }

    public void ask(String request, String body, String... headers) throws IOException {
        StringBuilder text = new StringBuilder(request + " HTTP/1.1\r\nHost: localhost\r\n");
        for (String header : headers) {
            text.append(header).append("\r\n");
        }
        text.append("Content-Length: ")
                .append(body.getBytes(UTF_8).length)
                .append("\r\n\r\n")
                .append(body);
        socket.getOutputStream().write(text.toString().getBytes(UTF_8));
    }

    public Answer answer() throws IOException {
        int status = Integer.parseInt(line().split(" ", -1)[1]);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] nameAndValue = line.split(": ", 2);
            headers.put(nameAndValue[0], nameAndValue[1]);
        }
        byte[] body = new byte[Integer.parseInt(headers.getOrDefault("Content-Length", "0"))];
        in.readFully(body);
        return new Answer(status, headers, new String(body, UTF_8));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
            line.append((char) next);
        }
        return line.substring(0, line.length() - 1);
    }
}
