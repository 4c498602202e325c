package io.pocketbus.core.store;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.CRC32C;

/** The names of the files, and the fixed parts of their bytes. */
final class Format {
    /**
     * Raise it with anything that an earlier version cannot read, even a new setting, or that version will report damage.
     * Keep reading the earlier ones, and begin a new generation rather than append to a log of theirs.
     */
    static final int VERSION = 1;

    /** "Pocketbs" in ASCII. */
    static final long MAGIC = 0x506F_636B_6574_6273L;

    /** Magic, version, generation, salt and checksum. No version may change these, so that each can name a newer one. */
    static final int FILE_HEADER_BYTES = 8 + 4 + 8 + 4 + 4;

    /** Number, kind, length, the payload's checksum and the header's. */
    static final int RECORD_HEADER_BYTES = 8 + 1 + 4 + 4 + 4;

    /** A record whose group of effects goes on in the next record. */
    static final byte PART = 1;

    /** A record that completes its group. */
    static final byte WHOLE = 2;

    /** The last record of a file that is complete. */
    static final byte END = 3;

    /** A write-ahead log. Under the name ".log" it would be rotated, deleted or left out of backups with text logs. */
    static final String LOG = ".wal";

    static final String SNAPSHOT = ".snapshot";

    /** Added to the name of a file until it is fit to be read. */
    static final String UNFINISHED = ".unfinished";

    private Format() {}

    static String name(long generation, String suffix) {
        return String.format(Locale.ROOT, "pocketbus-%012d%s", generation, suffix);
    }

    /** Returns the generation in a file's name, or 0 if the file is not of that kind. */
    static long generation(String name, String suffix) {
        String digits = name.startsWith("pocketbus-") && name.endsWith(suffix)
                ? name.substring("pocketbus-".length(), name.length() - suffix.length())
                : "";
        return digits.matches("[0-9]{12}") ? Long.parseLong(digits) : 0;
    }

    static int checksum(ByteBuffer bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(offset, length));
        return (int) crc.getValue();
    }

    /**
     * Returns the checksum of the record header at an offset. Each file mixes in a random salt, so that a header inside
     * a message's body is not taken for one of its own.
     */
    static int headerChecksum(ByteBuffer bytes, int offset, int salt) {
        return checksum(bytes, offset, RECORD_HEADER_BYTES - 4) ^ salt;
    }
}
