package io.pocketbus.internal.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import java.io.IOException;

/**
 * Refuses a body that is an object of another kind. Since unknown fields are ignored, Jackson would read it as a value
 * with nothing set. It extends the type's deserializer only to see what that takes.
 */
final class MatchingFields extends BeanDeserializer {
    private static final long serialVersionUID = 1L;

    private MatchingFields(BeanDeserializer original) {
        super(original);
    }

    /** Checks a body that has been read as the type: the body itself or, of a list, each element. */
    static void require(ObjectMapper mapper, byte[] body, JavaType type) throws IOException {
        boolean isList = type.isCollectionLikeType() || type.isArrayType();
        Object deserializer = ((DefaultDeserializationContext) mapper.getDeserializationContext())
                .createDummyInstance(mapper.getDeserializationConfig())
                .findRootValueDeserializer(isList ? type.getContentType() : type);
        if (!(deserializer instanceof BeanDeserializer bean)) {
            return;
        }
        MatchingFields fields = new MatchingFields(bean);
        if (fields.takesAnyObject()) {
            return;
        }
        try (JsonParser parser = mapper.createParser(body)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                fields.requireOne(parser);
                return;
            }
            while (isList && parser.nextToken() != JsonToken.END_ARRAY && parser.hasCurrentToken()) {
                if (parser.hasToken(JsonToken.START_OBJECT)) {
                    fields.requireOne(parser);
                }
                skipRestOfElement(parser);
            }
        }
    }

    private boolean takesAnyObject() {
        return getPropertyCount() == 0
                || _anySetter != null
                || _unwrappedPropertyHandler != null
                || _delegateDeserializer != null;
    }

    /** Reads an object up to its first known field. One without fields passes: producers leave out what is unset. */
    private void requireOne(JsonParser parser) throws IOException {
        String first = parser.nextFieldName();
        for (String name = first; name != null; name = parser.nextFieldName()) {
            if (findProperty(name) != null) {
                return;
            }
            parser.nextToken();
            parser.skipChildren();
        }
        if (first != null) {
            throw new JsonParseException(
                    parser, "None of its fields, such as '" + first + "', is one of " + getKnownPropertyNames() + ".");
        }
    }

    private static void skipRestOfElement(JsonParser parser) throws IOException {
        while (parser.getParsingContext().getNestingDepth() > 1) {
            parser.nextToken();
        }
    }
}
