package io.pocketbus.amqp.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;

/** The few ASN.1 values of a certificate, in DER. The JDK reads certificates, but has no public way to write one. */
final class Der {
    private Der() {}

    static byte[] sequence(byte[]... values) {
        return tagged(0x30, values);
    }

    static byte[] set(byte[] value) {
        return tagged(0x31, value);
    }

    static byte[] integer(BigInteger value) {
        return tagged(0x02, value.toByteArray());
    }

    static byte[] bitString(byte[] bytes) {
        return tagged(0x03, new byte[] {0}, bytes);
    }

    static byte[] octetString(byte[] bytes) {
        return tagged(0x04, bytes);
    }

    static byte[] objectIdentifier(String encodedInHex) {
        return tagged(0x06, HexFormat.of().parseHex(encodedInHex));
    }

    static byte[] isTrue() {
        return tagged(0x01, new byte[] {-1});
    }

    static byte[] text(String ascii) {
        return tagged(0x0C, ascii.getBytes(US_ASCII));
    }

    /** RFC 5280 wants a year of two digits until 2049, and of four after that. */
    static byte[] time(Instant instant) {
        boolean shortYear = instant.atOffset(ZoneOffset.UTC).getYear() < 2050;
        String text = DateTimeFormatter.ofPattern(shortYear ? "yyMMddHHmmss'Z'" : "yyyyMMddHHmmss'Z'", Locale.ROOT)
                .format(instant.atOffset(ZoneOffset.UTC));
        return tagged(shortYear ? 0x17 : 0x18, text.getBytes(US_ASCII));
    }

    /** Wraps a value in the numbered field of a structure. */
    static byte[] field(int number, byte[] value) {
        return tagged(0xA0 + number, value);
    }

    /** Writes bytes as the numbered alternative of a choice. */
    static byte[] choice(int number, byte[] bytes) {
        return tagged(0x80 + number, bytes);
    }

    private static byte[] tagged(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        int length = content.size();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length < 0x80) {
            out.write(length);
        } else {
            int lengthBytes = Integer.BYTES - Integer.numberOfLeadingZeros(length) / 8;
            out.write(0x80 + lengthBytes);
            for (int i = lengthBytes - 1; i >= 0; i--) {
                out.write(length >>> (8 * i));
            }
        }
        out.writeBytes(content.toByteArray());
        return out.toByteArray();
    }
}
