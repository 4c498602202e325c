package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.bench.measure.Resources;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.server.Main;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How to launch a contender as a server, in a JVM without options. */
record Server(int port, int tlsPort, List<String> javaArguments, String readyText) {
    static final String HOST = "127.0.0.1";

    /** With a certificate it is a server to put under load: it serves TLS too, and keeps no trace. */
    static Server of(Contender contender, int queues, @Nullable Certificate certificate) throws IOException {
        int port = freePort();
        if (contender == Contender.POCKETBUS) {
            List<String> arguments = new ArrayList<>(
                    List.of("-jar", standaloneJar().toString(), "--port=" + port, "--config=" + configFile(queues)));
            if (certificate != null) {
                arguments.addAll(List.of("--certificate=" + certificate.pem, "--no-explorer", "--tier=premium"));
                // It would warn of the orders that are on their way when it is stopped.
                arguments.add(0, "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");
            }
            return new Server(port, port, arguments, "Endpoint=");
        }
        List<String> libraries = new ArrayList<>(contender.libraries());
        libraries.addAll(List.of("artemis-amqp", "proton-j-0"));
        List<String> arguments = Jvm.commandLine(
                List.of(), libraries, ArtemisServer.class.getName(), Integer.toString(queues), acceptor(port));
        int tlsPort = freePort();
        if (certificate != null) {
            arguments.add(acceptor(tlsPort) + ";sslEnabled=true;keyStoreType=PKCS12;keyStorePassword="
                    + Certificate.PASSWORD + ";keyStorePath=" + certificate.keyStore);
        }
        return new Server(port, tlsPort, arguments, ArtemisServer.READY);
    }

    static String queue(int number) {
        return "orders-" + number;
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

    private static String acceptor(int port) {
        return "tcp://" + HOST + ":" + port + "?protocols=AMQP";
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Path configFile(int queues) throws IOException {
        Path file = Resources.directory().resolve("Config.json");
        try (Pocketbus bus = Pocketbus.create()) {
            IntStream.range(0, queues).forEach(i -> bus.admin().createQueue(queue(i)));
            return Files.writeString(file, bus.configJson());
        }
    }
}
