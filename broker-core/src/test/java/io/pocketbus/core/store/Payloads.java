package io.pocketbus.core.store;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;

/** Changes what a storage file's records hold and mends their checksums, so that the change reaches the codecs. */
public final class Payloads {
    private static final int SALT_OFFSET = Format.FILE_HEADER_BYTES - 8;

    private Payloads() {}

    /** Returns the file with each record's payload replaced, in their order. */
    public static byte[] rewrite(byte[] file, UnaryOperator<byte[]> change) {
        ByteBuffer in = ByteBuffer.wrap(file).position(Format.FILE_HEADER_BYTES);
        int salt = in.getInt(SALT_OFFSET);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(file, 0, Format.FILE_HEADER_BYTES);
        while (in.hasRemaining()) {
            ByteBuffer header = ByteBuffer.allocate(Format.RECORD_HEADER_BYTES)
                    .putLong(in.getLong())
                    .put(in.get());
            byte[] payload = new byte[in.getInt()];
            in.position(in.position() + 2 * Integer.BYTES).get(payload);
            payload = change.apply(payload);
            header.putInt(payload.length).putInt(Format.checksum(ByteBuffer.wrap(payload), 0, payload.length));
            out.writeBytes(header.putInt(Format.headerChecksum(header, 0, salt)).array());
            out.writeBytes(payload);
        }
        return out.toByteArray();
    }
}
