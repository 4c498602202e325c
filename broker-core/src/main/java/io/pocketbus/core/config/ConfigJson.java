package io.pocketbus.core.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** The JSON of the file. Jackson supplies its leniency: comments, trailing commas and encodings. */
final class ConfigJson {
    private static final int LARGEST_FILE = 64 * 1024 * 1024;

    private static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    /** Only writing uses a mapper, since the first one in a JVM takes a tenth of a second to load. */
    private static final class Writing {
        static final JsonMapper MAPPER = new JsonMapper();
    }

    private ConfigJson() {}

    static JsonNode parse(InputStream in, String source) throws IOException {
        byte[] json = in.readNBytes(LARGEST_FILE + 1);
        if (json.length > LARGEST_FILE) {
            throw new IllegalArgumentException(source + " cannot be read as JSON: it is larger than 64 MB.");
        }
        try (JsonParser parser = PARSERS.createParser(json)) {
            JsonNode root = parser.nextToken() == null ? MissingNode.getInstance() : read(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "There is more after the end of the document.");
            }
            return root;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new IllegalArgumentException(
                    source + " cannot be read as JSON" + where + ": " + e.getOriginalMessage(), e);
        }
    }

    /** Reads the value that starts at the parser's token. The parser refuses deep nesting, and an early end. */
    private static JsonNode read(JsonParser parser) throws IOException {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = nodes.objectNode();
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    parser.nextToken();
                    object.set(key, read(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode list = nodes.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    list.add(read(parser));
                }
                yield list;
            }
            case VALUE_NUMBER_INT ->
                switch (parser.getNumberType()) {
                    case INT -> nodes.numberNode(parser.getIntValue());
                    case LONG -> nodes.numberNode(parser.getLongValue());
                    default -> nodes.numberNode(parser.getBigIntegerValue());
                };
            case VALUE_NUMBER_FLOAT -> nodes.numberNode(parser.getDoubleValue());
            case VALUE_STRING -> nodes.textNode(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
            default -> nodes.nullNode();
        };
    }

    static JsonNode tree(@Nullable Object value) {
        return Writing.MAPPER.valueToTree(value);
    }

    static void print(JsonNode root, Writer out) throws IOException {
        Writing.MAPPER
                .writer(new Layout())
                .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .writeValue(out, root);
        out.append('\n').flush();
    }

    /** The layout of Microsoft's sample. Jackson has settings for it only from 2.17, and users may bring an older one. */
    private static final class Layout extends DefaultPrettyPrinter {
        private static final long serialVersionUID = 1L;

        Layout() {
            DefaultIndenter lines = new DefaultIndenter("  ", "\n");
            indentObjectsWith(lines);
            indentArraysWith(lines);
        }

        @Override
        public Layout createInstance() {
            return new Layout();
        }

        @Override
        public void writeObjectFieldValueSeparator(JsonGenerator json) throws IOException {
            json.writeRaw(": ");
        }

        @Override
        public void writeEndArray(JsonGenerator json, int items) throws IOException {
            if (items > 0) {
                super.writeEndArray(json, items);
            } else {
                _nesting--;
                json.writeRaw(']');
            }
        }
    }
}
