package io.pocketbus.examples.manual.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceTest {
    @Test
    void theRulesAndTheTestsAgree() throws IOException {
        Reference reference = new Reference(new Repository(Path.of("../..")));

        assertThat(reference.ruleIds()).contains("LCK-1").doesNotHaveDuplicates();
        assertThat(reference.unprovenRules())
                .as("rules without a link [Class](file \"method\") to a test that names them")
                .isEmpty();
        assertThat(reference.unknownRules())
                .as("rules that docs/semantics lacks")
                .isEmpty();
        assertThat(reference.testsWithoutARule())
                .as("behaviour tests without @Proves")
                .isEmpty();
    }

    @Test
    void eachKindOfMismatchIsFound(@TempDir Path root) throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("docs/semantics")).resolve("page.md"), """
                | A-1 | Fine. | [T](../../io/pocketbus/behaviour/T.java "first") |
                | A-2 | No link. | |
                | A-3 | Wrong method. | [T](../../io/pocketbus/behaviour/T.java "first") |
                | A-4 | Not a test. | [T](../../io/pocketbus/behaviour/T.java "helper") |
                """);
        Files.writeString(
                Files.createDirectories(root.resolve("io/pocketbus/behaviour")).resolve("T.java"), """
                @Test
                @Proves({"A-1", "A-2"})
                void first() {}
                @Proves({"A-3", "B-1"})
                @OnEachKind
                void second(Kind kind) {}
                @Test
                void third() {}
                @Proves("A-4")
                private void helper() {}
                """);

        Reference reference = new Reference(new Repository(root));
        assertThat(reference.unprovenRules()).containsExactly("A-2", "A-3", "A-4");
        assertThat(reference.unknownRules()).containsExactly("T.java second: B-1");
        assertThat(reference.testsWithoutARule()).containsExactly("T.java third");
    }
}
