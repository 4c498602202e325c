package io.pocketbus.examples.manual.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final Path CHECKOUT = Path.of("../..");

    @Test
    void everyJavaBlockIsAnExcerptOfASourceFile() throws IOException {
        assertThat(CHECKOUT.resolve("CONTRIBUTING.md")).exists();
        assertThat(new Repository(CHECKOUT).strayJavaBlocks())
                .as("Java blocks that match no run of whole lines in any source file")
                .isEmpty();
    }

    @Test
    void everyRelativeLinkResolves() throws IOException {
        assertThat(new Repository(CHECKOUT).brokenLinks())
                .as("links to a missing file or heading")
                .isEmpty();
    }

    @Test
    void aBlockMayDifferFromItsSourceOnlyInLayoutAndImports(@TempDir Path root) throws IOException {
        Files.writeString(root.resolve("A.java"), "class A {\n    int a;\n    int b;\n    int c;\n}\n");
        Files.writeString(root.resolve("same.md"), "```java\nimport x.Y;\n\nint a;\n\n  int b;\n```\n");
        Files.writeString(root.resolve("gap.md"), "```xml\n<a/>\n```\n```java\nint a;\nint c;\n```\n");

        assertThat(new Repository(root).strayJavaBlocks()).containsExactly("gap.md:\nint a;\nint c;\n");
    }

    @Test
    void aLinkNeedsBothItsFileAndItsHeading(@TempDir Path root) throws IOException {
        Files.writeString(root.resolve("a.md"), """
                # The `lock`, renewed
                [fine](a.md#the-lock-renewed) [remote](https://example.com/x) `[code](x.md)`
                [no file](b.md) [no heading](#expiry)
                """);

        assertThat(new Repository(root).brokenLinks()).containsExactly("a.md: b.md", "a.md: #expiry");
    }
}
