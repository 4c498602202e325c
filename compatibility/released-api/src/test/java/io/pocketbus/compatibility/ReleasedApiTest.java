package io.pocketbus.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReleasedApiTest {
    @Test
    void theChangelogNamesEveryBreakOfTheReleasedApi() throws IOException {
        List<String> released = Files.readAllLines(Path.of("src/test/resources/0.1.0.txt"));
        String changelog = Files.readString(Path.of("../../CHANGELOG.md"));

        assertThat(released).contains("io.pocketbus.core.Pocketbus#create() Pocketbus");
        assertThat(unexplained(released, PublicApi.onClassPath(), changelog))
                .as("released API that is gone; restore it, or give its upgrade step in CHANGELOG.md as `Type.member`")
                .isEmpty();
    }

    @Test
    void aBreakIsExplainedOnlyByItsOwnName() {
        List<String> released =
                List.of("p.Bus#kept() int", "p.Bus#gone() int", "p.Bus.Builder#size(int) Builder", "p.Bus#new()");

        assertThat(unexplained(released, Set.of("p.Bus#kept() int"), "`Bus.Builder.size` and `Bus.goneToo`"))
                .containsExactly("p.Bus#gone() int", "p.Bus#new()");
    }

    private static List<String> unexplained(List<String> released, Set<String> present, String changelog) {
        return released.stream()
                .filter(line -> !present.contains(line) && !changelog.contains("`" + shortName(line) + "`"))
                .toList();
    }

    /** Gives {@code Type}, {@code Type.member} or {@code new Type}, without package and signature. */
    private static String shortName(String line) {
        String name = line.replaceFirst("^[a-z.]+\\.", "").replaceFirst("[ (].*", "");
        return name.endsWith("#new") ? "new " + name.replace("#new", "") : name.replace('#', '.');
    }
}
