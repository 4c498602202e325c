package io.pocketbus.proof.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real processes on real files. {@code -Dstorage.kills=200} makes the long run. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class KillTest {
    private static final int KILLS = Integer.getInteger("storage.kills", 4);

    @TempDir
    Path directory;

    @Test
    void whatWasAcknowledgedSurvivesEveryKillExactlyOnce() throws Exception {
        Random random = new Random(1);
        Set<String> sent = new HashSet<>();
        Set<String> removed = new HashSet<>();
        for (int run = 0; run < KILLS; run++) {
            Process process = start("-Xmx256m", "load", "run" + run);
            List<String> lines = new ArrayList<>();
            try (BufferedReader output = process.inputReader(UTF_8)) {
                for (int left = 1 + random.nextInt(1500); left > 0; left--) {
                    lines.add(output.readLine());
                }
                assertThat(lines).doesNotContainNull();
                assertThatThrownBy(Pocketbus.builder().storage(directory)::build)
                        .isInstanceOf(StorageException.class)
                        .hasMessageContaining("in use by another process");
                // Unlike the process's own method, its handle's leaves what it has printed to be read.
                process.toHandle().destroyForcibly();
                output.lines().forEach(lines::add);
            } finally {
                process.destroyForcibly().waitFor();
            }
            lines.forEach(
                    line -> (line.startsWith("sent ") ? sent : removed).add(line.substring(line.indexOf(' ') + 1)));
            // Every third run has to recover from two kills in a row.
            if (run % 3 != 1 || run == KILLS - 1) {
                check(sent, removed);
            }
        }
    }

    /** An order is in the inbox, or it is in both subscriptions; the ledger's copies are then removed one by one. */
    private void check(Set<String> sent, Set<String> removed) {
        try (Pocketbus bus = Pocketbus.builder().storage(directory).build()) {
            List<String> waiting = ids(bus, "inbox");
            List<String> archived = ids(bus, "archive");
            List<String> inLedger = ids(bus, "done/Subscriptions/ledger");
            List<String> all = new ArrayList<>(waiting);
            all.addAll(archived);
            Set<String> distinct = new HashSet<>(all);

            assertThat(distinct)
                    .as("each order is waiting or done, and only once")
                    .hasSameSizeAs(all);
            assertThat(sent).as("acknowledged sends").allMatch(distinct::contains);
            assertThat(inLedger)
                    .as("acknowledged completions")
                    .noneMatch(removed::contains)
                    .allMatch(new HashSet<>(archived)::contains);
            // Each killed process may have completed one copy without living to say so.
            assertThat(archived.size() - inLedger.size() - removed.size()).isBetween(0, 2);
            assertThat(distinct)
                    .as("batches are whole")
                    .allMatch(
                            id -> distinct.contains(id.substring(0, id.length() - 1) + (id.endsWith("a") ? "b" : "a")));

            removed.clear();
            List.of("inbox", "archive", "done").forEach(bus::purge);
            sent.clear();
        }
    }

    @Test
    void aHeapThatIsTooSmallForTheBacklogIsNamedAndLosesNothing() throws Exception {
        try (Pocketbus bus = Pocketbus.builder().storage(directory).build()) {
            bus.admin().createQueue("inbox");
            for (int i = 0; i < 200; i++) {
                bus.client().getQueueSender("inbox").sendMessage(ServiceBusMessage.of(new byte[200_000]));
            }
        }

        for (String heap : List.of("-Xmx24m", "-Xmx52m")) {
            assertThat(start(heap, "open").inputReader(UTF_8).lines().toList())
                    .singleElement()
                    .asString()
                    .contains("does not fit", "-Xmx");
        }

        try (Pocketbus bus = Pocketbus.builder().storage(directory).build()) {
            assertThat(ids(bus, "inbox")).hasSize(200);
        }
    }

    private static List<String> ids(Pocketbus bus, String path) {
        return bus.inspect(path).stream()
                .map(held -> held.message().messageId())
                .toList();
    }

    private Process start(String heap, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                heap,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Victim.class.getName(),
                directory.toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }
}
