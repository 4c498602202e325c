package io.pocketbus.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON bodies, with the application's mapper as it is, or with one that refuses to guess. */
public final class JsonBodies {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .annotationIntrospector(new CaseClashes())
            .addModule(new JavaTimeModule())
            .addModule(new ExactNumberFields())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            // .NET producers write Id where Java has id.
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            // In a Turkish locale, the lower case of Id is not id.
            .defaultLocale(Locale.ROOT)
            // A producer that adds a field must not break its consumers.
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            // ExactNumbers guards the other integers, but Jackson makes this one from a decimal by itself.
            .withCoercionConfig(
                    BigInteger.class, config -> config.setCoercion(CoercionInputShape.Float, CoercionAction.Fail))
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private JsonBodies() {}

    /** Returns the value as JSON, written by the given mapper or, with null, by ours. */
    public static byte[] write(Object value, @Nullable ObjectMapper mapper) {
        try {
            return (mapper == null ? MAPPER : mapper).writeValueAsBytes(value);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "A " + value.getClass().getName() + " cannot be written as JSON. Use a record, a map or a class"
                            + " with getters. " + e.getMessage(),
                    e);
        }
    }

    /** Returns the body as a value of the type, read by the given mapper or, with null, by ours. */
    public static Object read(byte[] body, Type type, @Nullable ObjectMapper mapper, String messageId) {
        try {
            Object value = mapper == null
                    ? readStrictly(body, MAPPER.constructType(type))
                    : mapper.readValue(body, mapper.constructType(type));
            if (value == null) {
                throw wrongBody(type, messageId, "It is null.", null);
            }
            return value;
        } catch (InvalidDefinitionException e) {
            throw new IllegalArgumentException(
                    "A " + type.getTypeName() + " cannot be read from JSON, whatever the body. Use a record or a class"
                            + " with a constructor without arguments, in a package that is open to Jackson. "
                            + e.getOriginalMessage(),
                    e);
        } catch (IOException e) {
            String why = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw wrongBody(type, messageId, String.valueOf(why), e);
        }
    }

    private static @Nullable Object readStrictly(byte[] body, JavaType type) throws IOException {
        try (JsonParser parser = new ExactNumbers(MAPPER.createParser(body))) {
            Object value = MAPPER.readValue(parser, type);
            MatchingFields.require(MAPPER, body, type);
            return value;
        }
    }

    private static IllegalArgumentException wrongBody(
            Type type, String messageId, String why, @Nullable IOException cause) {
        return new IllegalArgumentException(
                "The body of message '" + messageId + "' is not the JSON of a " + type.getTypeName()
                        + ". Look at it with bodyAsString(). " + why,
                cause);
    }
}
