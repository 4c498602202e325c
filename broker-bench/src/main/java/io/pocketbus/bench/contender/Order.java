package io.pocketbus.bench.contender;

import io.pocketbus.bench.measure.Tally;

/** The content of the benchmarks' message, 256 bytes and three properties, all derived from its number. */
public final class Order {
    public static final int BODY_SIZE = 256;
    public static final int REGIONS = 200;

    /** The properties, and the session id, repeat after this many messages. */
    public static final int CYCLE = 1_000;

    private static final String[] REGION_NAMES = names("region-", REGIONS);
    private static final String[] PRODUCT_NAMES = names("book-", 10);
    private static final String[] SESSION_IDS = names("customer-", CYCLE);

    private Order() {}

    /** Returns a new array that starts with the number. */
    public static byte[] body(long number) {
        byte[] body = new byte[BODY_SIZE];
        for (int i = 0; i < Long.BYTES; i++) {
            body[i] = (byte) (number >>> (Byte.SIZE * i));
        }
        return body;
    }

    public static String region(long number) {
        return REGION_NAMES[(int) (number % REGIONS)];
    }

    public static String product(long number) {
        return PRODUCT_NAMES[(int) (number % 10)];
    }

    public static int amount(long number) {
        return (int) (number % CYCLE);
    }

    public static String sessionId(long number) {
        return SESSION_IDS[(int) (number % CYCLE)];
    }

    /** Reads a received message's number, and checks that its body and property belong together. */
    public static long numberOf(byte[] body, int amount) {
        Tally.expect(BODY_SIZE, body.length, "the body's size");
        long number = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            number |= (body[i] & 0xFFL) << (Byte.SIZE * i);
        }
        Tally.expect(amount(number), amount, "the amount");
        return number;
    }

    private static String[] names(String prefix, int count) {
        String[] names = new String[count];
        for (int i = 0; i < count; i++) {
            names[i] = prefix + i;
        }
        return names;
    }
}
