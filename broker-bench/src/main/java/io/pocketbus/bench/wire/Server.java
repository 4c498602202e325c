package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** How to launch a contender as a server with one queue, in a JVM without options. */
record Server(int port, List<String> libraries, String mainClass, List<String> arguments, String readyText) {
    static final String HOST = "127.0.0.1";
    static final String QUEUE = "orders";

    static Server of(Contender contender) throws IOException {
        int port = freePort();
        return switch (contender) {
            case POCKETBUS ->
                new Server(
                        port,
                        libraries(contender, "broker-amqp", "protonj2", "httpcore5", "picocli"),
                        "io.pocketbus.amqp.server.Main",
                        List.of("--port=" + port, "--config=" + configFile()),
                        "Endpoint=");
            case ARTEMIS ->
                new Server(
                        port,
                        libraries(contender, "artemis-amqp", "proton-j"),
                        ArtemisServer.class.getName(),
                        List.of(Integer.toString(port)),
                        ArtemisServer.READY);
            case CLASSIC, BARE -> throw new IllegalArgumentException(contender + " is not measured as a server.");
        };
    }

    /** Returns once the server has said that it is ready. */
    Jvm launch() throws IOException {
        Jvm jvm = new Jvm(List.of(), libraries, mainClass, arguments.toArray(String[]::new));
        jvm.nextLineWith(readyText);
        return jvm;
    }

    private static List<String> libraries(Contender contender, String... more) {
        return Stream.concat(contender.libraries().stream(), Stream.of(more)).toList();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Path configFile() throws IOException {
        Path file = Files.createTempFile("pocketbus-bench", ".json");
        file.toFile().deleteOnExit();
        try (Pocketbus bus = Pocketbus.create()) {
            bus.admin().createQueue(QUEUE);
            return Files.writeString(file, bus.configJson());
        }
    }
}
