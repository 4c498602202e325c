package io.pocketbus.explorer.json;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.spi.IsoDurations;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What all of the API's JSON has in common. */
public final class Json {
    static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final Pattern WORD_START = Pattern.compile("_(.)");
    private static final Map<Enum<?>, String> NAMES = new ConcurrentHashMap<>();

    /** What writes an answer. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static <T> ArrayNode array(Collection<T> items, Function<? super T, ? extends JsonNode> toJson) {
        ArrayNode array = MAPPER.createArrayNode();
        long bytes = 0;
        for (T item : items) {
            JsonNode json = toJson.apply(item);
            bytes += BoundedAnswer.sizeOf(json);
            BoundedAnswer.require(bytes);
            array.add(json);
        }
        return array;
    }

    /** Puts a value as text. What is absent is left out rather than written as null. */
    public static void putIfPresent(ObjectNode json, String name, @Nullable Object value) {
        if (value != null) {
            json.put(name, value instanceof Duration duration ? IsoDurations.format(duration) : value.toString());
        }
    }

    /** Returns the value on one line, with the line's end. */
    public static byte[] line(JsonNode json) {
        return bounded(out -> {
            MAPPER.writeValue(out, json);
            out.write('\n');
        });
    }

    /** Returns the bytes of an answer, or refuses one that is too large for the heap. */
    public static byte[] bounded(Content content) {
        BoundedAnswer answer = new BoundedAnswer();
        try {
            content.writeTo(answer);
        } catch (IOException e) {
            // Jackson wraps the refusal of an answer that is too large.
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        return answer.toByteArray();
    }

    /** Returns a constant's name in the API: {@code DEAD_LETTERED} is {@code deadLettered}. */
    public static String name(Enum<?> constant) {
        return NAMES.computeIfAbsent(
                constant,
                each -> WORD_START
                        .matcher(each.name().toLowerCase(Locale.ROOT))
                        .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT)));
    }

    /** Returns the constant that has this {@link #name}, or says which names there are. */
    public static <E extends Enum<E>> E constant(String field, String name, Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> name(constant).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> mustBe(
                        field, "one of " + constants.stream().map(Json::name).collect(Collectors.joining(", ")), name));
    }

    public static long wholeNumber(String field, String text, long least, long most) {
        try {
            long number = Long.parseLong(text);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException notANumber) {
            // Refused below, like a number out of range.
        }
        throw mustBe(field, "a whole number from " + least + " to " + most, text);
    }

    static IllegalArgumentException mustBe(String field, String expected, Object actual) {
        String text = actual.toString();
        String shown = text.length() > 80 ? text.substring(0, 80) + "..." : text;
        return new IllegalArgumentException("'" + field + "' must be " + expected + ", but was '" + shown + "'.");
    }
}
