package io.pocketbus.amqp.messages;

import io.pocketbus.AmqpSymbol;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The .NET conventions that Service Bus puts on the wire: ticks, GUID byte order and three described types. */
public final class DotNet {
    /** The last second that .NET can name, which stands for "never". */
    public static final Instant LAST_SECOND = Instant.ofEpochSecond(253_402_300_799L);

    static final String URI_TYPE = "com.microsoft:uri";
    static final String TIME_SPAN = "com.microsoft:timespan";
    static final String DATE_TIME_OFFSET = "com.microsoft:datetime-offset";

    private static final Instant FIRST_TICK = Instant.ofEpochSecond(-62_135_596_800L);
    private static final long TICKS_PER_SECOND = 10_000_000;
    private static final int NANOS_PER_TICK = 100;

    private DotNet() {}

    /** Returns the instant in units of 100 ns since the year 1. */
    public static long ticks(Instant instant) {
        return ticks(Duration.ofSeconds(instant.getEpochSecond() - FIRST_TICK.getEpochSecond(), instant.getNano()));
    }

    /** Returns the token as a delivery tag (WIRE-12). */
    public static byte[] guidBytes(UUID token) {
        long high = token.getMostSignificantBits();
        return ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) (high >>> 32))
                .putShort((short) (high >>> 16))
                .putShort((short) high)
                .order(ByteOrder.BIG_ENDIAN)
                .putLong(token.getLeastSignificantBits())
                .array();
    }

    /** A duration longer than a TimeSpan can be becomes the longest one. */
    static long ticks(Duration duration) {
        try {
            return Math.addExact(
                    Math.multiplyExact(duration.toSeconds(), TICKS_PER_SECOND),
                    duration.toNanosPart() / NANOS_PER_TICK);
        } catch (ArithmeticException tooLong) {
            return duration.isNegative() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
    }

    /** Returns the Java value of one of the three described types (WIRE-15), or null for any other. */
    static @Nullable Object fromDescribed(@Nullable Object descriptor, @Nullable Object value) {
        String type = descriptor instanceof AmqpSymbol symbol ? symbol.value() : "";
        if (type.equals(TIME_SPAN) && value instanceof Long ticks) {
            return duration(ticks);
        }
        if (type.equals(DATE_TIME_OFFSET) && value instanceof Long ticks) {
            return FIRST_TICK.plus(duration(ticks)).atOffset(ZoneOffset.UTC);
        }
        return type.equals(URI_TYPE) && value instanceof String text ? uri(text) : null;
    }

    private static Duration duration(long ticks) {
        return Duration.ofSeconds(ticks / TICKS_PER_SECOND, ticks % TICKS_PER_SECOND * NANOS_PER_TICK);
    }

    /** .NET takes addresses that Java does not. The Java SDK reads those as text too. */
    private static Object uri(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            return text;
        }
    }
}
