package io.pocketbus.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The other tests run on the class path, where a missing {@code requires} or {@code opens} does not show. */
class ModulePathTest {
    private Process server;

    @AfterEach
    void kill() {
        server.destroyForcibly();
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void asModulesTheServerCarriesAMessageAndLogsNothing() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String logNetty = "-Dorg.slf4j.simpleLogger.log.io.pocketbus.shaded=info";
        String main = "io.pocketbus.server/" + Main.class.getName();
        server = new ProcessBuilder(java, logNetty, "-p", modulePath(), "-m", main, "--port=0").start();
        String connectionString = server.inputReader(UTF_8).readLine();
        assertThat(connectionString).startsWith("Endpoint=sb://");
        String queue = connectionString.replaceFirst("Endpoint=sb(.*?);.*", "http$1/orders");

        call("PUT", queue, "<entry><content><QueueDescription/></content></entry>");
        call("POST", queue + "/messages", "one lamp");

        assertThat(call("DELETE", queue + "/messages/head", "")).isEqualTo("one lamp");
        // Process.destroy would also close the output.
        server.toHandle().destroy();
        assertThat(server.errorReader(UTF_8).lines()).noneMatch(line -> line.matches(".*(INFO|WARN|ERROR).*"));
    }

    /** Leaves out the tests' libraries, whose own requirements could make up for one that the server lacks. */
    private static String modulePath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> Path.of(entry)
                        .getFileName()
                        .toString()
                        .matches("classes|(broker|jackson|protonj2|slf4j|commons-cli)-.*"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static String call(String method, String url, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
