package io.pocketbus.explorer.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.spi.IsoDurations;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The types that a property can have. Values travel as text, since JSON's numbers lose both type and precision. */
enum ValueType {
    STRING(String.class, text -> text),
    BOOLEAN(Boolean.class, ValueType::parseBoolean),
    BYTE(Byte.class, Byte::valueOf),
    SHORT(Short.class, Short::valueOf),
    INT(Integer.class, Integer::valueOf),
    LONG(Long.class, Long::valueOf),
    FLOAT(Float.class, Float::valueOf),
    DOUBLE(Double.class, Double::valueOf),
    DECIMAL(BigDecimal.class, BigDecimal::new),
    CHAR(Character.class, ValueType::parseChar),
    UUID(java.util.UUID.class, java.util.UUID::fromString),
    URI(java.net.URI.class, java.net.URI::create),
    TIMESTAMP(Instant.class, Instant::parse),
    DATE_TIME_OFFSET(OffsetDateTime.class, OffsetDateTime::parse),
    LOCAL_DATE_TIME(LocalDateTime.class, LocalDateTime::parse),
    DURATION(Duration.class, IsoDurations::parse),
    SYMBOL(AmqpSymbol.class, AmqpSymbol::new),
    UBYTE(AmqpUnsigned.class, text -> new AmqpUnsigned(8, Long.parseLong(text))),
    USHORT(AmqpUnsigned.class, text -> new AmqpUnsigned(16, Long.parseLong(text))),
    UINT(AmqpUnsigned.class, text -> new AmqpUnsigned(32, Long.parseLong(text))),
    ULONG(AmqpUnsigned.class, text -> new AmqpUnsigned(64, Long.parseUnsignedLong(text))),
    NULL(Void.class, text -> null);

    private final Class<?> javaType;

    @SuppressWarnings("ImmutableEnumChecker") // The parsers have no state.
    private final Function<String, @Nullable Object> parser;

    ValueType(Class<?> javaType, Function<String, @Nullable Object> parser) {
        this.javaType = javaType;
        this.parser = parser;
    }

    /** Writes a value as its type and its text. */
    static ObjectNode write(@Nullable Object value) {
        ObjectNode json = Json.object().put("type", Json.name(of(value))).putNull("value");
        Json.putIfPresent(json, "value", value);
        return json;
    }

    static ObjectNode writeAll(Map<String, ? extends @Nullable Object> values) {
        ObjectNode json = Json.object();
        values.forEach((name, value) -> json.set(name, write(value)));
        return json;
    }

    /** Reads named values, each either as it is written here or as plain JSON. */
    static Map<String, @Nullable Object> readAll(Fields fields) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        fields.all()
                .forEach((name, json) ->
                        values.put(name, json.isContainerNode() ? typed(name, fields.child(name)) : plain(name, json)));
        return values;
    }

    private static @Nullable Object plain(String name, JsonNode json) {
        if (json.isBigInteger()) {
            throw Json.mustBe(name, "a number of at most 64 bits, or of the type decimal", json);
        }
        if (json.isFloatingPointNumber()) {
            return json.doubleValue();
        } else if (json.isNumber()) {
            return json.numberValue();
        }
        return json.isBoolean() ? json.booleanValue() : json.textValue();
    }

    private static @Nullable Object typed(String name, Fields fields) {
        ValueType type = fields.allowing("type", "value").choice("type", ValueType.class);
        String text = type == NULL ? "" : fields.required("value");
        try {
            return type.parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw Json.mustBe(name, "of the type " + Json.name(type), text);
        }
    }

    private static ValueType of(@Nullable Object value) {
        if (value instanceof AmqpUnsigned unsigned) {
            return switch (unsigned.bits()) {
                case 8 -> UBYTE;
                case 16 -> USHORT;
                case 32 -> UINT;
                default -> ULONG;
            };
        }
        for (ValueType type : values()) {
            if (type.javaType.isInstance(value)) {
                return type;
            }
        }
        return value == null ? NULL : STRING;
    }

    private static Boolean parseBoolean(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(text);
        }
        return Boolean.valueOf(text);
    }

    private static Character parseChar(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException(text);
        }
        return text.charAt(0);
    }
}
