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
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the standalone server and two services as three processes. */
@Timeout(120)
class SharedWorkTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final List<Process> processes = new ArrayList<>();
    private final List<String> submitted = new ArrayList<>();

    @AfterEach
    void stopProcesses() {
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void jobsPostedToOneServiceAreSharedWithAnotherAndEachIsDoneOnce() throws Exception {
        String connectionString = firstLine(java("io.pocketbus.server.Main", "--port=0", "--config=Config.json"));
        Process firstProcess = java("-Dport=0", Main.class.getName(), connectionString);
        Process secondProcess = java("-Dport=0", Main.class.getName(), connectionString);
        URI first = addressOf(firstProcess);
        URI second = addressOf(secondProcess);

        await("both services to have done a job")
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(300))
                .until(() -> {
                    submitted.add(
                            send(HttpRequest.newBuilder(first).POST(HttpRequest.BodyPublishers.ofString("one two")))
                                    .strip());
                    return !resultsOf(first).isEmpty() && !resultsOf(second).isEmpty();
                });

        List<String> expected = submitted.stream().map(id -> id + " 2 words").toList();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Stream.concat(resultsOf(first).stream(), resultsOf(second).stream()))
                        .containsExactlyInAnyOrderElementsOf(expected));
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
