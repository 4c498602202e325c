package io.pocketbus.explorer.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;

/** The bytes of one answer, which is refused before it could use up the heap. */
final class BoundedAnswer extends ByteArrayOutputStream {
    private static final long MOST_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 16, 1 << 30);

    private static final long BYTES_FOR_A_NODE = 32;

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        require((long) count + length);
        super.write(bytes, offset, length);
    }

    /** Estimates what a part of an answer takes before it is written. */
    static long sizeOf(JsonNode json) {
        long bytes = BYTES_FOR_A_NODE + (json.isTextual() ? json.textValue().length() : 0);
        for (JsonNode child : json) {
            bytes += sizeOf(child);
        }
        return bytes;
    }

    static void require(long bytes) {
        if (bytes > MOST_BYTES) {
            throw new IllegalArgumentException("The answer would take more than " + (MOST_BYTES >> 20)
                    + " MB, a sixteenth of the heap. Ask for less, or give the broker's JVM more heap with -Xmx.");
        }
    }
}
