package io.pocketbus.core.store;

import io.pocketbus.core.journal.Effect;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of an open directory, used by one thread. The snapshot of a generation holds the state at the start of that
 * generation's log. It is written a part at a time between the log's groups, and then replaces all earlier files.
 */
final class Log implements Closeable {
    /**
     * A snapshot is due when the files exceed this many times their live data, and the slack. While it is written they
     * grow by the live data and a quarter, which keeps them under three times.
     */
    private static final double MOST_TO_LIVE = 1.5;

    private static final int SNAPSHOT_BYTES_PER_LOG_BYTE = 4;

    private record Snapshot(RecordWriter file, Iterator<Effect> effects, EffectCodec codec) {}

    private final Disk disk;
    private final Tuning tuning;
    private long generation;
    private RecordWriter file;
    private long earlierBytes;
    private Liveness liveness;
    private @Nullable Snapshot snapshot;

    Log(Disk disk, Tuning tuning, long generation, RecordWriter file, long earlierBytes, Liveness liveness) {
        this.disk = disk;
        this.tuning = tuning;
        this.generation = generation;
        this.file = file;
        this.earlierBytes = earlierBytes;
        this.liveness = liveness;
    }

    /** Creates the files of a new directory. Its snapshot is empty, and only shows that there must be a log. */
    static Log create(Disk disk, Tuning tuning) throws IOException {
        deleteOutdated(disk, 1, 1);
        Log log = new Log(disk, tuning, 1, begin(disk, 1, tuning), 0, new Liveness());
        try {
            try (RecordWriter empty = RecordWriter.create(disk, 1, Format.SNAPSHOT, tuning)) {
                empty.end();
            }
            publish(disk, Format.name(1, Format.SNAPSHOT));
        } catch (IOException e) {
            log.close();
            throw e;
        }
        return log;
    }

    /** Creates the empty log of a generation. */
    private static RecordWriter begin(Disk disk, long generation, Tuning tuning) throws IOException {
        RecordWriter file = RecordWriter.create(disk, generation, Format.LOG, tuning);
        try {
            publish(disk, Format.name(generation, Format.LOG));
        } catch (IOException e) {
            file.close();
            throw e;
        }
        return file;
    }

    /** Deletes unfinished files, and those of generations outside the range. Files that are not ours are left alone. */
    static void deleteOutdated(Disk disk, long first, long last) throws IOException {
        for (String name : disk.list()) {
            String finished = name.replace(Format.UNFINISHED, "");
            long generation =
                    Math.max(Format.generation(finished, Format.LOG), Format.generation(finished, Format.SNAPSHOT));
            if (generation > 0 && (generation < first || generation > last || !finished.equals(name))) {
                disk.delete(name);
            }
        }
        disk.syncDirectory();
    }

    private static void publish(Disk disk, String name) throws IOException {
        disk.rename(name + Format.UNFINISHED, name);
        disk.syncDirectory();
    }

    /** Writes and syncs a group of effects, which survives whole or not at all. */
    void append(List<Effect> group) throws IOException {
        EffectCodec codec = new EffectCodec();
        for (Iterator<Effect> effects = group.iterator(); effects.hasNext(); ) {
            file.append(effects, codec);
        }
        group.forEach(liveness::add);
    }

    boolean needsSnapshot() {
        long bytes = earlierBytes + file.size();
        return snapshot == null && bytes > tuning.slackBytes() + MOST_TO_LIVE * liveness.share() * bytes;
    }

    boolean isWritingSnapshot() {
        return snapshot != null;
    }

    /** Starts the next generation from a state, which must be the result of exactly what has been appended. */
    void beginSnapshot(List<Effect> state) throws IOException {
        try (RecordWriter ending = file) {
            file = begin(disk, ++generation, tuning);
            ending.end();
        }
        liveness = new Liveness();
        state.forEach(liveness::addKept);
        snapshot = new Snapshot(
                RecordWriter.create(disk, generation, Format.SNAPSHOT, tuning), state.iterator(), new EffectCodec());
    }

    /** Writes at least one more part of the snapshot, and enough to stay well ahead of the log. */
    void continueSnapshot() throws IOException {
        Snapshot writing = snapshot;
        if (writing == null) {
            return;
        }
        do {
            writing.file().append(writing.effects(), writing.codec());
        } while (writing.effects().hasNext() && writing.file().size() < SNAPSHOT_BYTES_PER_LOG_BYTE * file.size());
        if (!writing.effects().hasNext()) {
            writing.file().end();
            writing.file().close();
            snapshot = null;
            publish(disk, Format.name(generation, Format.SNAPSHOT));
            deleteOutdated(disk, generation, generation);
            earlierBytes = writing.file().size();
        }
    }

    /** Leaves the files no larger than their records. */
    void trim() throws IOException {
        file.trim();
    }

    @Override
    public void close() throws IOException {
        try {
            if (snapshot != null) {
                snapshot.file().close();
            }
        } finally {
            file.close();
        }
    }
}
