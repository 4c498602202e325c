package io.pocketbus.core.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * One directory, held by one namespace. Every call that storage makes to the file system is here, so that a test can
 * fail each of them. A power cut may undo anything that has not been synced.
 */
public interface Disk extends Closeable {
    /** Returns the names of the files. */
    List<String> list() throws IOException;

    /** Opens a file, creating it if it is absent. */
    File open(String name) throws IOException;

    /** Gives a file another name, in one step. */
    void rename(String from, String to) throws IOException;

    /** Deletes a file. */
    void delete(String name) throws IOException;

    /** Makes the creations, renamings and deletions so far survive a power cut. */
    void syncDirectory() throws IOException;

    /** Returns a file's path as a message should show it, or for an empty name the directory's. */
    String pathOf(String name);

    /** An open file. */
    interface File extends Closeable {
        /** Returns its length in bytes. */
        long size() throws IOException;

        /** Fills the buffer from the position on. The file must have that many bytes. */
        void read(ByteBuffer bytes, long position) throws IOException;

        /** Writes the whole buffer at the position. */
        void write(ByteBuffer bytes, long position) throws IOException;

        /** Cuts the file to the size. */
        void truncate(long size) throws IOException;

        /** Makes its content and size survive a power cut. */
        void sync() throws IOException;
    }
}
