package io.pocketbus.bench.measure;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a trial has opened, and must not leave to the next row in its JVM. */
public final class Resources {
    private static final Deque<AutoCloseable> OPEN = new ArrayDeque<>();

    private Resources() {}

    public static <T extends AutoCloseable> T closeAfterRow(T resource) {
        OPEN.push(resource);
        return resource;
    }

    public static void closeAll() throws Exception {
        while (!OPEN.isEmpty()) {
            OPEN.pop().close();
        }
    }

    /** Returns a new directory under {@code java.io.tmpdir}, which is deleted when this JVM ends. */
    public static Path directory() throws IOException {
        Path directory = Files.createTempDirectory("broker-bench");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(directory.toFile())));
        return directory;
    }

    private static void delete(File file) {
        File[] children = file.listFiles();
        for (File child : children == null ? new File[0] : children) {
            delete(child);
        }
        file.delete();
    }
}
