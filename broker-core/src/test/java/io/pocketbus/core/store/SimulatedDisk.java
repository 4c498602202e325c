package io.pocketbus.core.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A directory in memory that knows what has been synced, and so what a power cut could leave of it. */
public final class SimulatedDisk implements Disk {
    /** Small, so that even a short record can be torn in several ways. */
    private static final int SECTOR_BYTES = 16;

    private final Map<String, Content> names = new TreeMap<>();
    private final Map<String, Content> syncedNames = new TreeMap<>();
    private final List<Consumer<Map<String, Content>>> unsyncedChanges = new ArrayList<>();
    private volatile Watcher watcher = call -> {};
    private int openFiles;

    /** Hears of each call before it is made, and may fail it or hold it up. */
    public interface Watcher {
        void before(String call) throws IOException;
    }

    public void watch(Watcher value) {
        watcher = value;
    }

    /**
     * Returns what a power cut might leave now. Each unsynced change of a name is kept or lost by itself. An unsynced
     * file has any size between its old and its new one, and each changed sector is old, new, or new with a flipped bit.
     */
    public synchronized SimulatedDisk afterPowerCut(Random random) {
        Map<String, Content> left = new TreeMap<>(syncedNames);
        unsyncedChanges.stream().filter(change -> random.nextBoolean()).forEach(change -> change.accept(left));
        SimulatedDisk disk = new SimulatedDisk();
        left.forEach((name, content) -> disk.put(name, content.afterPowerCut(random)));
        return disk;
    }

    /** Returns what the death of the process would leave now: everything, though not all of it synced. */
    public synchronized SimulatedDisk afterKill() {
        SimulatedDisk disk = new SimulatedDisk();
        Map<Content, Content> copies = new HashMap<>();
        names.forEach((name, content) -> disk.names.put(name, copies.computeIfAbsent(content, Content::copy)));
        syncedNames.forEach(
                (name, content) -> disk.syncedNames.put(name, copies.computeIfAbsent(content, Content::copy)));
        for (Consumer<Map<String, Content>> change : unsyncedChanges) {
            disk.unsyncedChanges.add(directory -> {
                change.accept(directory);
                directory.replaceAll((name, content) -> copies.getOrDefault(content, content));
            });
        }
        return disk;
    }

    /** Returns a copy of every file. */
    public synchronized Map<String, byte[]> files() {
        Map<String, byte[]> files = new TreeMap<>();
        names.forEach((name, content) -> files.put(name, content.bytes.clone()));
        return files;
    }

    /** Creates or replaces a file, synced. */
    public synchronized void put(String name, byte[] bytes) {
        Content content = new Content(bytes, bytes);
        names.put(name, content);
        syncedNames.put(name, content);
    }

    public synchronized long size() {
        return names.values().stream()
                .mapToLong(content -> content.bytes.length)
                .sum();
    }

    public synchronized int openFiles() {
        return openFiles;
    }

    @Override
    public List<String> list() throws IOException {
        watcher.before("list");
        synchronized (this) {
            return List.copyOf(names.keySet());
        }
    }

    @Override
    public File open(String name) throws IOException {
        watcher.before("open");
        synchronized (this) {
            if (!names.containsKey(name)) {
                Content created = new Content(new byte[0], new byte[0]);
                change(directory -> directory.put(name, created));
            }
            openFiles++;
            return new OpenFile(names.get(name));
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        watcher.before("rename");
        synchronized (this) {
            Content moved = names.get(from);
            change(directory -> {
                directory.remove(from);
                directory.put(to, moved);
            });
        }
    }

    @Override
    public void delete(String name) throws IOException {
        watcher.before("delete");
        change(directory -> directory.remove(name));
    }

    @Override
    public void syncDirectory() throws IOException {
        watcher.before("syncDirectory");
        synchronized (this) {
            syncedNames.clear();
            syncedNames.putAll(names);
            unsyncedChanges.clear();
        }
    }

    @Override
    public String pathOf(String name) {
        return "/simulated/" + name;
    }

    @Override
    public void close() {}

    private synchronized void change(Consumer<Map<String, Content>> change) {
        change.accept(names);
        unsyncedChanges.add(change);
    }

    /** Its arrays are replaced and never changed, so copies can share them. */
    private static final class Content {
        byte[] bytes;
        byte[] synced;

        Content(byte[] bytes, byte[] synced) {
            this.bytes = bytes;
            this.synced = synced;
        }

        Content copy() {
            return new Content(bytes, synced);
        }

        byte[] afterPowerCut(Random random) {
            int least = Math.min(bytes.length, synced.length);
            int between = least + random.nextInt(Math.abs(bytes.length - synced.length) + 1);
            byte[] left = Arrays.copyOf(
                    synced,
                    List.of(synced.length, between, bytes.length, bytes.length).get(random.nextInt(4)));
            int keptPercent = List.of(0, 50, 90, 100).get(random.nextInt(4));
            int written = Math.min(left.length, bytes.length);
            for (int start = 0; start < written; start += SECTOR_BYTES) {
                int end = Math.min(start + SECTOR_BYTES, written);
                int changed = Arrays.mismatch(left, start, end, bytes, start, end);
                if (changed >= 0 && random.nextInt(100) < keptPercent) {
                    System.arraycopy(bytes, start, left, start, end - start);
                    if (random.nextInt(50) == 0) {
                        left[start + changed] ^= (byte) (1 << random.nextInt(8));
                    }
                }
            }
            return left;
        }
    }

    private final class OpenFile implements File {
        private final Content content;
        private boolean closed;

        OpenFile(Content content) {
            this.content = content;
        }

        @Override
        public long size() throws IOException {
            watcher.before("size");
            return content.bytes.length;
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            watcher.before("read");
            into.put(content.bytes, (int) position, into.remaining());
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            watcher.before("write");
            synchronized (SimulatedDisk.this) {
                byte[] grown =
                        Arrays.copyOf(content.bytes, Math.max(content.bytes.length, (int) position + from.remaining()));
                from.get(grown, (int) position, from.remaining());
                content.bytes = grown;
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            watcher.before("truncate");
            synchronized (SimulatedDisk.this) {
                content.bytes = Arrays.copyOf(content.bytes, (int) Math.min(size, content.bytes.length));
            }
        }

        @Override
        public void sync() throws IOException {
            watcher.before("sync");
            synchronized (SimulatedDisk.this) {
                content.synced = content.bytes;
            }
        }

        @Override
        public void close() {
            synchronized (SimulatedDisk.this) {
                openFiles -= closed ? 0 : 1;
                closed = true;
            }
        }
    }
}
