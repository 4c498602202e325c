package io.pocketbus.core.store;

import io.pocketbus.core.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads a file's records in order, and tells a torn end from damage. */
final class RecordReader {
    private static final int WINDOW_BYTES = 1 << 18;

    /** A record that has passed its checks, and lies from {@code start} up to {@code end} in the file. */
    @SuppressWarnings("ArrayRecordComponent") // Records are never compared.
    record Entry(long number, byte kind, byte[] payload, long start, long end) {}

    private final Disk.File file;
    private final String path;
    private final long size;
    private final int salt;
    private final ByteBuffer window = ByteBuffer.allocate(WINDOW_BYTES).limit(0);
    private long windowStart;
    private long position = Format.FILE_HEADER_BYTES;
    private long nextNumber = 1;

    RecordReader(Disk.File file, String path, long generation) throws IOException {
        this.file = file;
        this.path = path;
        size = file.size();
        if (size < Format.FILE_HEADER_BYTES) {
            throw damaged(size, "its header is cut short", null);
        }
        show(0, Format.FILE_HEADER_BYTES);
        ByteBuffer header = window.duplicate().rewind();
        long magic = header.getLong();
        int version = header.getInt();
        long written = header.getLong();
        salt = header.getInt();
        if (magic != Format.MAGIC || Format.checksum(window, 0, header.position()) != header.getInt()) {
            throw damaged(0, "its header fails its checksum", null);
        }
        if (version > Format.VERSION) {
            throw new StorageException(
                    path + " has format " + version + ", and this version of Pocketbus reads up to " + Format.VERSION
                            + ". Open it with the version that wrote it, or a later one.",
                    null);
        }
        if (written != generation) {
            throw damaged(0, "it was written under another name", null);
        }
    }

    int salt() {
        return salt;
    }

    /** Returns the offset after the last record that was read. */
    long position() {
        return position;
    }

    /** Returns the next record, or null if there is no good one here. */
    @Nullable
    Entry next() throws IOException {
        if (size - position < Format.RECORD_HEADER_BYTES) {
            return null;
        }
        int header = show(position, Format.RECORD_HEADER_BYTES);
        if (window.getLong(header) != nextNumber || !isHeader(header)) {
            return null;
        }
        byte kind = window.get(header + 8);
        int length = window.getInt(header + 9);
        int checksum = window.getInt(header + 13);
        long payloadStart = position + Format.RECORD_HEADER_BYTES;
        if (length < 0 || length > size - payloadStart) {
            return null;
        }
        byte[] payload = new byte[length];
        if (length > WINDOW_BYTES) {
            file.read(ByteBuffer.wrap(payload), payloadStart);
        } else {
            window.get(show(payloadStart, length), payload);
        }
        if (Format.checksum(ByteBuffer.wrap(payload), 0, length) != checksum) {
            return null;
        }
        Entry entry = new Entry(nextNumber++, kind, payload, position, payloadStart + length);
        position = entry.end();
        return entry;
    }

    /**
     * Looks at what follows the last good record, and tells whether it is more than zeros.
     *
     * @throws StorageException if a later record is there: that was written only after this one had been synced, so
     *     this one was not torn but damaged
     */
    boolean hasTornRecord() throws IOException {
        boolean torn = false;
        for (long at = position; at < size; at++) {
            int offset = show(at, (int) Math.min(Format.RECORD_HEADER_BYTES, size - at));
            torn |= window.get(offset) != 0;
            if (size - at >= Format.RECORD_HEADER_BYTES) {
                long number = window.getLong(offset);
                if (number > nextNumber && number - nextNumber < size && isHeader(offset)) {
                    throw damaged(
                            position, "record " + nextNumber + " fails its checksum, and later ones follow", null);
                }
            }
        }
        return torn;
    }

    StorageException damaged(long offset, String what, @Nullable Throwable cause) {
        return damaged(path, offset, what, cause);
    }

    static StorageException damaged(String path, long offset, String what, @Nullable Throwable cause) {
        return new StorageException(
                path + " is damaged at offset " + offset + ": " + what + ". Nothing was changed."
                        + " Restore the directory from a backup, or move it away to start empty.",
                cause);
    }

    private boolean isHeader(int offset) {
        return Format.headerChecksum(window, offset, salt) == window.getInt(offset + Format.RECORD_HEADER_BYTES - 4);
    }

    /** Brings bytes of the file into the window, and returns where they start in it. */
    private int show(long start, int length) throws IOException {
        if (start < windowStart || start + length > windowStart + window.limit()) {
            windowStart = start;
            file.read(window.clear().limit((int) Math.min(WINDOW_BYTES, size - start)), start);
        }
        return (int) (start - windowStart);
    }
}
