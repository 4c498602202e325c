package io.pocketbus.core.store;

import io.pocketbus.core.StorageException;
import io.pocketbus.core.journal.Effect;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Reads a directory: the newest snapshot, and then the logs from its generation on. Nothing is changed until all of it
 * has been read without finding damage.
 */
final class Recovery {
    /** What a directory holds, and its files, ready to be continued. */
    record Result(Queue<Effect> effects, Log log) {}

    /**
     * How a log ends.
     *
     * @param lastStart where its last kept record starts
     * @param size the bytes to keep, which end with a whole group
     * @param cut whether more than zeros follows them
     */
    private record Tail(int salt, long lastStart, long size, long records, boolean ended, boolean cut) {}

    private final Disk disk;
    private final Tuning tuning;
    private final List<String> names;
    private final Texts texts = new Texts();
    private final Image image = new Image();
    private final Liveness liveness = new Liveness();

    private Recovery(Disk disk, Tuning tuning) throws IOException {
        this.disk = disk;
        this.tuning = tuning;
        names = disk.list();
    }

    static Result recover(Disk disk, Tuning tuning) throws IOException {
        return new Recovery(disk, tuning).recover();
    }

    private Result recover() throws IOException {
        long snapshot = newest(Format.SNAPSHOT);
        long newestLog = newest(Format.LOG);
        if (snapshot == 0 && newestLog == 0) {
            return new Result(image.effects(), Log.create(disk, tuning));
        }
        long earlierBytes = snapshot == 0 ? 0 : readSnapshot(snapshot);
        long first = Math.max(snapshot, 1);
        long generation = first;
        Tail tail = readLog(generation);
        Tail before = null;
        while (tail.ended()) {
            before = tail;
            earlierBytes += tail.size();
            tail = readLog(++generation);
        }
        // The next log is created before this one is ended, so a crash can leave it behind, but only empty.
        for (long later = generation + 1; later <= newestLog; later++) {
            requireEmpty(later, generation, tail);
        }
        Queue<Effect> effects = image.effects();
        // The process may have died before it could sync the names, and the end of a log, that have just been relied
        // on.
        disk.syncDirectory();
        if (before != null) {
            resume(generation - 1, before).close();
        }
        Log.deleteOutdated(disk, first, generation);
        return new Result(effects, new Log(disk, tuning, generation, resume(generation, tail), earlierBytes, liveness));
    }

    private long newest(String suffix) {
        return names.stream()
                .mapToLong(name -> Format.generation(name, suffix))
                .max()
                .orElse(0);
    }

    private long readSnapshot(long generation) throws IOException {
        String name = Format.name(generation, Format.SNAPSHOT);
        try (Disk.File file = disk.open(name)) {
            RecordReader reader = new RecordReader(file, disk.pathOf(name), generation);
            EffectCodec codec = new EffectCodec();
            for (RecordReader.Entry entry = reader.next(); entry != null; entry = reader.next()) {
                if (entry.kind() == Format.END) {
                    return entry.end();
                }
                apply(reader, entry, codec, liveness::addKept);
            }
            throw reader.damaged(reader.position(), "a record is missing or fails its checksum", null);
        }
    }

    private Tail readLog(long generation) throws IOException {
        String name = Format.name(generation, Format.LOG);
        if (!names.contains(name)) {
            throw new StorageException(
                    disk.pathOf(name) + " is missing. Nothing was changed. Restore the directory"
                            + " from a backup, or move it away to start empty.",
                    null);
        }
        try (Disk.File file = disk.open(name)) {
            RecordReader reader = new RecordReader(file, disk.pathOf(name), generation);
            List<RecordReader.Entry> group = new ArrayList<>();
            var last = new RecordReader.Entry(0, Format.WHOLE, new byte[0], reader.position(), reader.position());
            for (RecordReader.Entry entry = reader.next(); entry != null; entry = reader.next()) {
                group.add(entry);
                if (entry.kind() != Format.PART) {
                    EffectCodec codec = new EffectCodec();
                    group.forEach(part -> apply(reader, part, codec, liveness::add));
                    group.clear();
                    last = entry;
                }
            }
            boolean cut = reader.hasTornRecord() || !group.isEmpty();
            return new Tail(reader.salt(), last.start(), last.end(), last.number(), last.kind() == Format.END, cut);
        }
    }

    private void apply(RecordReader reader, RecordReader.Entry entry, EffectCodec codec, Consumer<Effect> counter) {
        try {
            for (Input in = new Input(entry.payload(), texts); in.hasMore(); ) {
                Effect effect = codec.read(in, image);
                image.apply(effect);
                counter.accept(effect);
            }
        } catch (RuntimeException e) {
            throw reader.damaged(entry.start(), "record " + entry.number() + " cannot be understood (" + e + ")", e);
        }
    }

    private void requireEmpty(long later, long unended, Tail tail) throws IOException {
        Tail rest = readLog(later);
        if (rest.records() > 0 || rest.cut()) {
            throw RecordReader.damaged(
                    disk.pathOf(Format.name(unended, Format.LOG)),
                    tail.size(),
                    "its end is lost, and a later log follows",
                    null);
        }
    }

    private RecordWriter resume(long generation, Tail tail) throws IOException {
        String name = Format.name(generation, Format.LOG);
        if (tail.cut()) {
            LoggerFactory.getLogger(Store.class)
                    .warn(
                            "{} is cut at offset {}, where its last write is incomplete. After a crash that is normal, and the"
                                    + " write was never acknowledged. Without a crash it was damaged, and its changes are lost.",
                            disk.pathOf(name),
                            tail.size());
        }
        Disk.File file = disk.open(name);
        try {
            // If the last record's sync failed, the system may show it from its cache and yet never write it.
            ByteBuffer last = ByteBuffer.allocate((int) (tail.size() - tail.lastStart()));
            file.read(last, tail.lastStart());
            file.write(last.flip(), tail.lastStart());
            RecordWriter writer = new RecordWriter(file, tail.salt(), tail.size(), tail.records(), tuning);
            writer.trim();
            return writer;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }
}
