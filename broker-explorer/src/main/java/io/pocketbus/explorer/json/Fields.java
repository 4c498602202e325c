package io.pocketbus.explorer.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.spi.IsoDurations;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON object that a caller has sent. A field that is null counts as absent, but for {@link #has}. */
public final class Fields {
    private final JsonNode object;

    private Fields(String name, JsonNode node) {
        if (!node.isObject() && !node.isMissingNode() && !node.isNull()) {
            throw Json.mustBe(name, "a JSON object", node);
        }
        object = node;
    }

    public static Fields parse(WebRequest request) {
        try {
            return new Fields("The body", Json.MAPPER.readTree(request.jsonBody()));
        } catch (IOException e) {
            String cause = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw new IllegalArgumentException("The request's body is not JSON: " + cause, e);
        }
    }

    /** Refuses any other field, since a misspelt one would be ignored in silence. */
    public Fields allowing(Collection<String> names) {
        for (String name : all().keySet()) {
            if (!names.contains(name)) {
                throw new IllegalArgumentException(
                        "There is no field '" + name + "'. The fields are " + String.join(", ", names) + ".");
            }
        }
        return this;
    }

    public Fields allowing(String... names) {
        return allowing(List.of(names));
    }

    public boolean has(String name) {
        return object.has(name);
    }

    public Map<String, JsonNode> all() {
        Map<String, JsonNode> all = new LinkedHashMap<>();
        object.properties().forEach(field -> all.put(field.getKey(), field.getValue()));
        return all;
    }

    /** Returns a nested object, which is empty if it is absent. */
    public Fields child(String name) {
        return new Fields(name, object.path(name));
    }

    /** Returns text, a number or a boolean as text. */
    public @Nullable String optional(String name) {
        return object.hasNonNull(name) ? textOf(name, object.path(name)) : null;
    }

    public String required(String name) {
        String text = optional(name);
        if (text == null) {
            throw new IllegalArgumentException("The field '" + name + "' is missing.");
        }
        return text;
    }

    /** Returns a field as the parser reads it, or says what was expected. */
    public <T> @Nullable T optional(String name, String expected, Function<String, T> parser) {
        String text = optional(name);
        try {
            return text == null ? null : parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw Json.mustBe(name, expected, Objects.requireNonNull(text));
        }
    }

    public @Nullable Duration duration(String name) {
        return optional(name, "a duration such as PT5M", IsoDurations::parse);
    }

    public <E extends Enum<E>> E choice(String name, Class<E> choices) {
        return Json.constant(name, required(name), choices);
    }

    public List<String> texts(String name) {
        JsonNode array = object.path(name);
        if (has(name) && !array.isArray()) {
            throw Json.mustBe(name, "an array", array);
        }
        List<String> texts = new ArrayList<>();
        array.forEach(item -> texts.add(textOf(name, item)));
        return texts;
    }

    private static String textOf(String name, JsonNode value) {
        if (!value.isValueNode()) {
            throw Json.mustBe(name, "text", value);
        }
        return value.asText();
    }
}
