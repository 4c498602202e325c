package io.pocketbus.examples.manual.check;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Compares the pages of a checkout with its other files. */
final class Repository {
    private static final Set<String> GENERATED = Set.of(".git", "target", "node_modules");

    private final Path root;
    private final List<Path> files = new ArrayList<>();

    Repository(Path root) throws IOException {
        this.root = root.toRealPath();
        Files.walkFileTree(this.root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return GENERATED.stream().anyMatch(directory::endsWith)
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                files.add(file);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** The Java blocks that no source file contains, each after the name of its page. */
    List<String> strayJavaBlocks() {
        List<String> sources =
                endingIn(".java").map(file -> comparable(read(file).lines())).toList();
        return endingIn(".md")
                .flatMap(page -> new Page(read(page))
                        .javaBlocks().stream()
                                .filter(block -> !isExcerpt(block, sources))
                                .map(block -> root.relativize(page) + ":\n" + block))
                .toList();
    }

    /** The relative links whose file or heading is missing, each after the name of its page. */
    List<String> brokenLinks() {
        return endingIn(".md")
                .flatMap(page -> new Page(read(page))
                        .relativeLinks().stream()
                                .filter(link -> !resolves(page, link))
                                .map(link -> root.relativize(page) + ": " + link))
                .toList();
    }

    private static boolean isExcerpt(String block, List<String> sources) {
        String excerpt = comparable(
                block.lines().dropWhile(line -> line.isBlank() || line.strip().startsWith("import ")));
        return sources.stream().anyMatch(source -> source.contains(excerpt));
    }

    private static String comparable(Stream<String> lines) {
        return lines.filter(line -> !line.isBlank()).map(String::strip).collect(joining("\n", "\n", "\n"));
    }

    private boolean resolves(Path page, String link) {
        String[] fileAndAnchor = link.split("#", 2);
        Path target = fileAndAnchor[0].isEmpty()
                ? page
                : page.resolveSibling(fileAndAnchor[0]).normalize();
        if (!target.startsWith(root) || !Files.exists(target)) {
            return false;
        }
        return fileAndAnchor.length == 1
                || !target.toString().endsWith(".md")
                || new Page(read(target)).anchors().contains(fileAndAnchor[1]);
    }

    Stream<Path> endingIn(String suffix) {
        return files.stream().filter(file -> file.toString().endsWith(suffix)).sorted();
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
