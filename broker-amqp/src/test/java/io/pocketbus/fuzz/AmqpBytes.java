package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.joined;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Makes values and messages in AMQP's encoding, mostly well-formed, with any type in any place. */
record AmqpBytes(Choices choices) {
    private static final int STRING = 0xA1;
    private static final int SYMBOL = 0xA3;
    private static final int LIST = 0xC0;
    private static final int MAP = 0xC1;
    private static final int ARRAY = 0xE0;
    /** Added to the code of a type, it gives the form whose size takes four bytes. */
    private static final int WIDE = 0x10;

    private static final byte[] NULL = {0x40};
    /** The high half of each code gives the value's width. */
    private static final List<Integer> FIXED = List.of(
            0x40, 0x41, 0x42, 0x43, 0x44, 0x45, 0x50, 0x51, 0x52, 0x53, 0x54, 0x55, 0x56, 0x60, 0x61, 0x70, 0x71, 0x72,
            0x73, 0x74, 0x80, 0x81, 0x82, 0x83, 0x84, 0x94, 0x98);

    private static final String KEYS = "a|b|x-opt-scheduled-enqueue-time|x-opt-partition-key|x-opt-lock-token"
            + "|x-opt-sequence-number|x-opt-jms-msg-type|é|";
    private static final String DESCRIPTORS =
            "com.microsoft:timespan|com.microsoft:datetime-offset|com.microsoft:uri|amqp:data:binary";

    /** Returns some of the nine sections, in their order. */
    byte[] message() {
        byte[] message = {};
        for (int section = 0; section < 9; section++) {
            if (choices.oneIn(4)) {
                message = joined(message, section(section));
            }
        }
        return choices.damaged(joined(message, message.length == 0 ? section(5 + choices.below(3)) : new byte[0]));
    }

    /** The sections count from the header, which is 0, to the footer. */
    byte[] section(int number) {
        byte[] content = switch (choices.oneIn(16) ? 7 : number) {
            case 0, 3 -> compound(LIST, choices.below(14), i -> choices.oneIn(4) ? value() : NULL);
            case 1, 2, 8 -> compound(MAP, 2 * choices.below(3), i -> i % 2 == 0 ? text(SYMBOL, KEYS) : value());
            case 4 -> compound(MAP, 2 * choices.below(3), i -> i % 2 == 0 ? text(STRING, KEYS) : value());
            case 5 -> sized(0xA0, choices.bytes(8));
            case 6 -> compound(LIST, choices.below(3), i -> value());
            default -> value();
        };
        return joined(new byte[] {0, 0x53, (byte) (0x70 + number)}, content);
    }

    byte[] value() {
        return switch (choices.below(12)) {
            case 5, 6 -> text(choices.oneOf(List.of(STRING, SYMBOL, 0xA0)), "a|urn:a|é|");
            case 7 -> compound(LIST, choices.below(3), i -> value());
            case 8 -> compound(MAP, 2 * choices.below(3), i -> value());
            case 9 -> array();
            case 10 -> joined(new byte[1], choices.oneIn(4) ? value() : text(SYMBOL, DESCRIPTORS), value());
            case 11 -> choices.bytes(10);
            default -> {
                int code = choices.oneOf(FIXED);
                yield joined(new byte[] {(byte) code}, fixed(code));
            }
        };
    }

    private byte[] array() {
        int code = choices.oneOf(FIXED);
        return compound(
                ARRAY, 1 + choices.below(3), i -> joined(i == 0 ? new byte[] {(byte) code} : new byte[0], fixed(code)));
    }

    private byte[] fixed(int code) {
        int width = (1 << ((code >> 4) - 4)) / 2;
        byte[] bytes = Arrays.copyOf(choices.bytes(width), width);
        if (choices.oneIn(4)) {
            Arrays.fill(bytes, width == 0 ? 0 : 1, width, (byte) -1);
        }
        return bytes;
    }

    private byte[] text(int code, String words) {
        return sized(code, choices.word(words).getBytes(UTF_8));
    }

    private byte[] sized(int code, byte[] content) {
        return content.length > 255 || choices.oneIn(4)
                ? joined(new byte[] {(byte) (code + WIDE)}, fourBytes(content.length), content)
                : joined(new byte[] {(byte) code, (byte) content.length}, content);
    }

    private byte[] compound(int code, int count, IntFunction<byte[]> item) {
        byte[] items = {};
        for (int i = 0; i < count; i++) {
            items = joined(items, item.apply(i));
        }
        return items.length > 254 || choices.oneIn(4)
                ? joined(new byte[] {(byte) (code + WIDE)}, fourBytes(items.length + 4), fourBytes(count), items)
                : joined(new byte[] {(byte) code, (byte) (items.length + 1), (byte) count}, items);
    }

    private static byte[] fourBytes(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
