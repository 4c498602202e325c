package io.pocketbus.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class FloodTest {
    @Test
    @Timeout(240)
    void everyFloodEndsInTheQuotaExceptionAndTheNamespaceRecovers(@TempDir Path directory) throws Exception {
        String output = ChildJvm.run(directory, Flood.class, "-Xmx128m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError");

        assertThat(output.lines())
                .containsAll(Stream.of(Flood.values())
                        .map(flood -> flood + " was refused and recovered")
                        .toList());
    }
}
