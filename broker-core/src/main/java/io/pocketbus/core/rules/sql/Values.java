package io.pocketbus.core.rules.sql;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a rule computes with: the very objects that a message's properties hold, so that reading one allocates nothing,
 * and two markers in place of Java's null.
 */
final class Values {
    private enum Marker {
        UNKNOWN,
        NULL
    }

    /** An absent property, and whatever is computed from one (SQL-12). */
    static final Object UNKNOWN = Marker.UNKNOWN;

    /** The null value, which is an ordinary value and equals itself (SQL-14). */
    static final Object NULL = Marker.NULL;

    /** The type of {@code sys.State}, which no constant can be compared with (SQL-11). */
    enum MessageState {
        ACTIVE
    }

    private static final Map<Class<?>, String> TYPE_NAMES = Map.ofEntries(
            Map.entry(Marker.class, "<null>"),
            Map.entry(String.class, "string"),
            Map.entry(Boolean.class, "bool"),
            Map.entry(Character.class, "char"),
            Map.entry(Byte.class, "sbyte"),
            Map.entry(Short.class, "short"),
            Map.entry(Integer.class, "int"),
            Map.entry(Long.class, "long"),
            Map.entry(Float.class, "float"),
            Map.entry(Double.class, "double"),
            Map.entry(BigDecimal.class, "decimal"),
            Map.entry(UUID.class, "System.Guid"),
            Map.entry(URI.class, "System.Uri"),
            Map.entry(Instant.class, "System.DateTime"),
            Map.entry(OffsetDateTime.class, "System.DateTimeOffset"),
            Map.entry(Duration.class, "System.TimeSpan"),
            Map.entry(MessageState.class, "Microsoft.ServiceBus.Messaging.MessageState"));

    private Values() {}

    /** The value of a property that is present. */
    static Object of(@Nullable Object stored) {
        if (stored == null) {
            return NULL;
        }
        return stored instanceof AmqpSymbol symbol ? symbol.value() : stored;
    }

    /** Whether the value is null or unknown. */
    static boolean isMissing(Object value) {
        return value instanceof Marker;
    }

    static String requireString(Object value, String role) {
        if (value instanceof String string) {
            return string;
        }
        throw new EvaluationException(role + " must be a string, but was of type '" + typeName(value) + "'.");
    }

    /** The point in time that a value stands for, or null if it is of another kind. */
    static @Nullable Instant instant(Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        return value instanceof Instant instant ? instant : null;
    }

    /** Whether {@code <} and arithmetic are defined on values of this one's type. */
    private static boolean isQuantity(Object value) {
        return NumberType.of(value) != null || value instanceof Duration || instant(value) != null;
    }

    /** Whether one side is null and the other could be calculated with, so that C# lifts the operator (SQL-15). */
    static boolean liftsNull(Object left, Object right) {
        return left == NULL ? right == NULL || isQuantity(right) : right == NULL && isQuantity(left);
    }

    /** The C# name of the value's type, as Azure's dead-letter descriptions have it. */
    static String typeName(Object value) {
        if (value instanceof AmqpUnsigned unsigned) {
            return switch (unsigned.bits()) {
                case 8 -> "byte";
                case 16 -> "ushort";
                case 32 -> "uint";
                default -> "ulong";
            };
        }
        return TYPE_NAMES.getOrDefault(value.getClass(), value.getClass().getSimpleName());
    }
}
