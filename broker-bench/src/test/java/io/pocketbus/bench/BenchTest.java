package io.pocketbus.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the harness runs. It asserts no speed. */
@Timeout(value = 5, unit = TimeUnit.MINUTES) // A dozen JVMs start, perhaps on a busy machine.
class BenchTest {
    private final StringWriter output = new StringWriter();

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output);
        return Bench.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }

    @Test
    void aRowIsMeasuredForEveryContender() {
        assertThat(run("sessions", "--rounds=1", "--round-ms=1", "--warm-up-ms=0"))
                .isZero();
        assertThat(output.toString())
                .containsPattern("`sessions` \\| [^|]+ \\|( [\\d,.]+/s \\S+ \\|){3} [\\d,.]+x \\|")
                .doesNotContain("batches");
    }

    @Test
    void everyContenderStartsWithOnlyItsOwnLibraries() {
        assumeTrue(Files.exists(Path.of("../broker-server/target/pocketbus.jar")), "The server has not been packaged.");
        assertThat(run("cold-start", "wire-ready", "wire-cpu-tls", "--rounds=1", "--round-ms=1", "--warm-up-ms=0"))
                .isZero();
    }

    @Test
    void rowsThatShareAJvmEachGetTheirOwnFigures() {
        assertThat(run("http", "retry", "properties", "--rounds=1", "--round-ms=1", "--warm-up-ms=0"))
                .isZero();

        assertThat(output.toString().lines().filter(line -> line.startsWith("| `")))
                .hasSize(3)
                .noneMatch(line -> line.contains("| - |"));
    }

    @Test
    void aJvmThatFailsFailsTheRun() {
        assertThat(run("round-trip", "--only=classic", "--jvm=--dry-run")).isEqualTo(1);
        assertThat(output.toString()).contains("round-trip, Classic failed");
    }

    @ParameterizedTest
    @CsvSource({"sql,--only=artemis", "scale,--only=classic"})
    void aSelectionThatMeasuresNothingIsRefused(String row, String option) {
        assertThat(run(row, option)).isEqualTo(2);
        assertThat(output.toString()).contains("leaves nothing of '" + row + "'");
    }

    @Test
    void anUnknownRowIsRefused() {
        assertThat(run("round-trap")).isEqualTo(2);
        assertThat(output.toString()).contains("'round-trap'", "--list");
    }
}
