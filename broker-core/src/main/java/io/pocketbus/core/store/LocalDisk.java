package io.pocketbus.core.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pocketbus.core.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A directory of the file system, locked against other namespaces and other processes. */
public final class LocalDisk implements Disk {
    private static final String LOCK_FILE = "pocketbus.lock";

    /** The JDK copies each transfer into native memory and keeps that, so large ones go in pieces. */
    private static final int LARGEST_TRANSFER = 1 << 20;

    /** On POSIX, closing any channel of a file drops the process's lock on it, so this JVM must not even open it twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final FileChannel lock;

    private LocalDisk(Path directory, FileChannel lock) {
        this.directory = directory;
        this.lock = lock;
    }

    /**
     * Takes a directory, creating it if it is absent.
     *
     * @throws StorageException if it cannot be used, or another namespace has it
     */
    public static Disk take(Path directory) {
        try {
            create(directory.toAbsolutePath());
            Path real = directory.toRealPath();
            if (!HELD.add(real)) {
                throw inUse(real, "another namespace of this JVM");
            }
            try {
                return new LocalDisk(real, lock(real));
            } catch (IOException | RuntimeException e) {
                HELD.remove(real);
                throw e;
            }
        } catch (IOException e) {
            throw new StorageException(
                    "Cannot use " + directory.toAbsolutePath() + " for storage: " + e
                            + ". Name a directory that this process may create and write.",
                    e);
        }
    }

    private static void create(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            create(parent);
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    private static FileChannel lock(Path directory) throws IOException {
        FileChannel channel = FileChannel.open(directory.resolve(LOCK_FILE), CREATE, WRITE);
        try {
            if (channel.tryLock() == null) {
                throw inUse(directory, "another process");
            }
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static StorageException inUse(Path directory, String holder) {
        return new StorageException(
                "The storage directory " + directory + " is in use by " + holder
                        + ". Close that one first, or give each namespace a directory of its own.",
                null);
    }

    /** Windows cannot open a directory, and its file system journals names by itself. */
    private static void sync(Path directory) throws IOException {
        if (!System.getProperty("os.name").startsWith("Windows")) {
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        }
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    @Override
    public File open(String name) throws IOException {
        return new LocalFile(FileChannel.open(directory.resolve(name), CREATE, READ, WRITE));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(directory.resolve(from), directory.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.delete(directory.resolve(name));
    }

    @Override
    public void syncDirectory() throws IOException {
        sync(directory);
    }

    @Override
    public String pathOf(String name) {
        return directory.resolve(name).toString();
    }

    @Override
    public void close() throws IOException {
        try {
            lock.close();
        } finally {
            HELD.remove(directory);
        }
    }

    private record LocalFile(FileChannel channel) implements File {
        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public void read(ByteBuffer bytes, long position) throws IOException {
            for (long at = position; bytes.hasRemaining(); ) {
                int count = channel.read(nextPiece(bytes), at);
                if (count < 0) {
                    throw new EOFException("A file became shorter while it was read");
                }
                bytes.position(bytes.position() + count);
                at += count;
            }
        }

        @Override
        public void write(ByteBuffer bytes, long position) throws IOException {
            for (long at = position; bytes.hasRemaining(); ) {
                int count = channel.write(nextPiece(bytes), at);
                bytes.position(bytes.position() + count);
                at += count;
            }
        }

        private static ByteBuffer nextPiece(ByteBuffer bytes) {
            return bytes.slice(bytes.position(), Math.min(bytes.remaining(), LARGEST_TRANSFER));
        }

        @Override
        public void truncate(long size) throws IOException {
            channel.truncate(size);
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
