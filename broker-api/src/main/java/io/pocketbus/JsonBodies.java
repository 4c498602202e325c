package io.pocketbus;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;

/** The only class that touches Jackson, so a program without JSON bodies never loads it. */
final class JsonBodies {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            // A producer that adds a field must not break its consumers.
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private JsonBodies() {}

    static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "A " + value.getClass().getName() + " cannot be written as JSON. Use a record, a map or a class"
                            + " with getters. " + e.getMessage(),
                    e);
        }
    }

    static <T> T read(byte[] body, Class<T> type, String messageId) {
        String problem = "The body of message '" + messageId + "' is not the JSON of a " + type.getName()
                + ". Look at it with bodyAsString().";
        try {
            T value = MAPPER.readValue(body, type);
            if (value == null) {
                throw new IllegalArgumentException(problem);
            }
            return value;
        } catch (InvalidDefinitionException e) {
            throw new IllegalArgumentException(
                    "A " + type.getName() + " cannot be read from JSON, whatever the body. Use a record or a class"
                            + " with a constructor without arguments, in a package that is open to Jackson. "
                            + e.getOriginalMessage(),
                    e);
        } catch (IOException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }
}
