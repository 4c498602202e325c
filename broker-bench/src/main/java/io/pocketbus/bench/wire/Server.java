package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.server.Main;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** How to launch a contender as a server with one queue, in a JVM without options. */
record Server(int port, List<String> javaArguments, String readyText) {
    static final String HOST = "127.0.0.1";
    static final String QUEUE = "orders";

    static Server of(Contender contender) throws IOException {
        int port = freePort();
        return switch (contender) {
            case POCKETBUS ->
                new Server(
                        port,
                        List.of("-jar", standaloneJar().toString(), "--port=" + port, "--config=" + configFile()),
                        "Endpoint=");
            case ARTEMIS ->
                new Server(
                        port,
                        Jvm.commandLine(
                                List.of(),
                                libraries(contender, "artemis-amqp", "proton-j-0"),
                                ArtemisServer.class.getName(),
                                Integer.toString(port)),
                        ArtemisServer.READY);
            case CLASSIC, BARE -> throw new IllegalArgumentException(contender + " is not measured as a server.");
        };
    }

    /** Returns once the server has said that it is ready. */
    Jvm launch() throws IOException {
        Jvm jvm = new Jvm(javaArguments);
        jvm.nextLineWith(readyText);
        return jvm;
    }

    /** The jar that users run, which packaging leaves beside the module's own. */
    private static Path standaloneJar() {
        URL module = Main.class.getProtectionDomain().getCodeSource().getLocation();
        return Path.of(URI.create(module.toString())).resolveSibling("pocketbus.jar");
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
