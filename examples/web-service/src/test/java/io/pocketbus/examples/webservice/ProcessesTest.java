package io.pocketbus.examples.webservice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the service, and the standalone server, as processes of their own. */
@Timeout(120)
class ProcessesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final List<Process> processes = new ArrayList<>();
    private final List<String> submitted = new ArrayList<>();

    @TempDir
    Path data;

    @AfterEach
    void stopProcesses() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void killedUnderLoadItRestartsAndShipsEveryOrderThatItAcknowledged() throws Exception {
        Process killed = service("shop", 200);
        URI first = addressOf(killed);
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        List<Thread> customers = Stream.generate(() -> new Thread(() -> orderUntilItIsGone(first, acknowledged)))
                .limit(8)
                .toList();
        customers.forEach(Thread::start);
        await().atMost(PATIENCE)
                .until(() -> acknowledged.size() >= 300 && !resultsOf(first).isEmpty());

        killed.destroyForcibly().waitFor();
        for (Thread customer : customers) {
            customer.join();
        }
        assertThat(data.resolve("shop/shipped").toFile().list()).hasSizeLessThan(acknowledged.size());
        URI second = addressOf(service("shop", 0));

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(resultsOf(second)).containsAll(acknowledged));
    }

    private void orderUntilItIsGone(URI service, Set<String> acknowledged) {
        HttpRequest order = HttpRequest.newBuilder(service)
                .POST(HttpRequest.BodyPublishers.ofString("two books"))
                .build();
        try {
            while (true) {
                HttpResponse<String> reply = http.send(order, HttpResponse.BodyHandlers.ofString());
                if (reply.statusCode() == 202) {
                    acknowledged.add(reply.body().strip());
                }
            }
        } catch (IOException | InterruptedException gone) {
            // The order that was under way was never acknowledged, so nothing is promised for it.
        }
    }

    @Test
    void ordersPostedToOneServiceAreSharedWithAnotherAndEachIsDoneOnce() throws Exception {
        String connectionString = firstLine(java("io.pocketbus.server.Main", "--port=0", "--config=Config.json"));
        Process firstProcess = service("first", 2000, connectionString);
        Process secondProcess = service("second", 2000, connectionString);
        URI first = addressOf(firstProcess);
        URI second = addressOf(secondProcess);

        await("both services to have shipped an order")
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(300))
                .until(() -> {
                    submitted.add(
                            send(HttpRequest.newBuilder(first).POST(HttpRequest.BodyPublishers.ofString("one two")))
                                    .strip());
                    return !resultsOf(first).isEmpty() && !resultsOf(second).isEmpty();
                });

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Stream.concat(resultsOf(first).stream(), resultsOf(second).stream()))
                        .containsExactlyInAnyOrderElementsOf(submitted));
    }

    private Process service(String name, int shipMillis, String... arguments) throws IOException {
        Stream<String> options = Stream.of(
                "-Dport=0", "-Ddata=" + data.resolve(name), "-DshipMillis=" + shipMillis, Main.class.getName());
        return java(Stream.concat(options, Stream.of(arguments)).toArray(String[]::new));
    }

    private Process java(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        processes.add(process);
        return process;
    }

    private static String firstLine(Process process) throws IOException {
        String line = process.inputReader(UTF_8).readLine();
        assertThat(line).as("the first line that the process prints").isNotNull();
        return line;
    }

    private static URI addressOf(Process service) throws IOException {
        String line = firstLine(service);
        return URI.create(line.substring(line.indexOf("http://")));
    }

    private List<String> resultsOf(URI service) throws Exception {
        return send(HttpRequest.newBuilder(service)).lines().toList();
    }

    private String send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
    }
}
