package io.pocketbus.core.store;

import io.pocketbus.core.journal.Effect;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.concurrent.ThreadLocalRandom;

/** Appends records to a log or a snapshot. Each is synced before the next is written, so only the last can be torn. */
final class RecordWriter implements Closeable {
    private final Disk.File file;
    private final int salt;
    private final Tuning tuning;
    private final Output out = new Output();
    private long nextNumber;
    private long size;
    private long allocated;

    /** Continues a file that holds exactly the given bytes and records. */
    RecordWriter(Disk.File file, int salt, long size, long records, Tuning tuning) {
        this.file = file;
        this.salt = salt;
        this.tuning = tuning;
        this.size = size;
        allocated = size;
        nextNumber = records + 1;
    }

    /** Starts a file under its unfinished name. */
    static RecordWriter create(Disk disk, long generation, String suffix, Tuning tuning) throws IOException {
        int salt = ThreadLocalRandom.current().nextInt();
        ByteBuffer header = ByteBuffer.allocate(Format.FILE_HEADER_BYTES)
                .putLong(Format.MAGIC)
                .putInt(Format.VERSION)
                .putLong(generation)
                .putInt(salt);
        header.putInt(Format.checksum(header, 0, header.position())).flip();
        Disk.File file = disk.open(Format.name(generation, suffix) + Format.UNFINISHED);
        try {
            file.write(header, 0);
            file.sync();
        } catch (IOException e) {
            file.close();
            throw e;
        }
        return new RecordWriter(file, salt, Format.FILE_HEADER_BYTES, 0, tuning);
    }

    long size() {
        return size;
    }

    /** Writes the next of a group's effects as one record, as many as make a part. */
    void append(Iterator<Effect> effects, EffectCodec codec) throws IOException {
        out.reset(Format.RECORD_HEADER_BYTES);
        while (effects.hasNext() && out.size() < tuning.partBytes()) {
            codec.write(out, effects.next());
        }
        write(effects.hasNext() ? Format.PART : Format.WHOLE);
        // A sync is much quicker if the file's size stays the same, so zeros are laid ahead of small records.
        if (size > allocated && out.size() < tuning.partBytes() / 8) {
            file.write(ByteBuffer.allocate(tuning.partBytes()), size);
            allocated = size + tuning.partBytes();
        }
        file.sync();
    }

    /** Marks the file as complete, so that a reader can tell if its end is lost. */
    void end() throws IOException {
        out.reset(Format.RECORD_HEADER_BYTES);
        write(Format.END);
        trim();
    }

    /** Gives the zeros back. */
    void trim() throws IOException {
        file.truncate(size);
        file.sync();
        allocated = size;
    }

    private void write(byte kind) throws IOException {
        ByteBuffer record = out.buffer();
        int length = out.size() - Format.RECORD_HEADER_BYTES;
        record.putLong(nextNumber++)
                .put(kind)
                .putInt(length)
                .putInt(Format.checksum(record, Format.RECORD_HEADER_BYTES, length));
        record.putInt(Format.headerChecksum(record, 0, salt)).rewind();
        file.write(record, size);
        size += out.size();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
