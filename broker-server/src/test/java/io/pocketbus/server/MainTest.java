package io.pocketbus.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class MainTest {
    private Process process;

    @AfterEach
    void kill() {
        process.destroyForcibly();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no SIGTERM")
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theServerPrintsOnlyItsConnectionStringAndStopsCleanlyOnSigterm() throws Exception {
        launch(Main.class, "--port=0");
        BufferedReader output = process.inputReader(UTF_8);

        String connectionString = output.readLine();
        assertThat(connectionString).startsWith("Endpoint=sb://").contains("UseDevelopmentEmulator=true");
        String address = connectionString.substring("Endpoint=sb://".length(), connectionString.indexOf(';'));
        try (InputStream health =
                URI.create("http://" + address).resolve("/health").toURL().openStream()) {
            assertThat(health).hasContent("{\"status\":\"healthy\"}");
        }

        assertThat(process.errorReader(UTF_8).readLine())
                .isEqualTo("The explorer is at http://" + address + "/$explorer/");

        // Process.destroy would also close the output.
        process.toHandle().destroy();

        assertThat(process.waitFor()).isZero();
        assertThat(output.lines()).isEmpty();
        assertThat(process.errorReader(UTF_8).lines()).isEmpty();
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theServerExitsWithAFailureIfItsEndpointIsGone() throws Exception {
        launch(LosesItsEndpoint.class, "--port=0");

        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(process.errorReader(UTF_8).lines()).last().asString().contains("stopped serving");
    }

    private void launch(Class<?> main, String argument) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), main.getName(), argument)
                .start();
    }

    public static final class LosesItsEndpoint {
        public static void main(String[] args) {
            Server server = new ServerCommand(Map.of(), System.out, System.err)
                    .run(args)
                    .server();
            new Thread(server.endpoint()::close).start();
            Main.serve(server);
        }
    }
}
