package io.pocketbus.explorer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pocketbus.ServiceBusMessage;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message's body as bytes and as text, whatever its type. */
public final class Bodies {
    private Bodies() {}

    /** Returns the bytes of a data body. An AMQP value or sequence has none, so it is given as text or JSON. */
    public static ByteBuffer bytesOf(ServiceBusMessage message) {
        Object value = switch (message.bodyType()) {
            case DATA -> message.bodyAsBuffer();
            case VALUE -> message.bodyAsValue();
            case SEQUENCE -> message.bodyAsSequences();
        };
        if (value instanceof ByteBuffer data) {
            return data;
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        return ByteBuffer.wrap(
                (value instanceof String text ? text : toJson(value).toString()).getBytes(UTF_8));
    }

    /** Returns the start of a body on one line, for a list. */
    public static String preview(ServiceBusMessage message, int mostBytes) {
        ByteBuffer bytes = bytesOf(message);
        String text = textOf(bytes, mostBytes);
        return text != null ? text : bytes.remaining() + " bytes of binary data";
    }

    /** Writes at most so many bytes, as text if they are that and else in Base64. */
    public static void write(ObjectNode json, ByteBuffer bytes, int mostBytes) {
        String text = textOf(bytes, mostBytes);
        if (text != null) {
            json.put("body", text);
        } else {
            json.put("bodyBase64", Base64.getEncoder().encodeToString(copyOf(bytes, mostBytes)));
        }
        json.put("bodySize", bytes.remaining()).put("bodyTruncated", bytes.remaining() > mostBytes);
    }

    public static byte[] copyOf(ByteBuffer bytes, int mostBytes) {
        byte[] copy = new byte[Math.min(mostBytes, bytes.remaining())];
        bytes.duplicate().get(copy);
        return copy;
    }

    /** Returns null unless the bytes are UTF-8. A character that the limit cuts in two is left out. */
    private static @Nullable String textOf(ByteBuffer bytes, int mostBytes) {
        ByteBuffer start = ByteBuffer.wrap(copyOf(bytes, mostBytes));
        CharBuffer text = CharBuffer.allocate(start.remaining());
        boolean malformed = UTF_8.newDecoder()
                .decode(start, text, bytes.remaining() <= mostBytes)
                .isError();
        return malformed ? null : text.flip().toString();
    }

    private static JsonNode toJson(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return Json.array(list, Bodies::toJson);
        } else if (value instanceof Map<?, ?> map) {
            ObjectNode json = Json.object();
            map.forEach((key, item) -> json.set(String.valueOf(key), toJson(item)));
            return json;
        }
        boolean jsonHasIt =
                value == null || value instanceof Number || value instanceof Boolean || value instanceof byte[];
        return jsonHasIt ? Json.MAPPER.valueToTree(value) : TextNode.valueOf(String.valueOf(value));
    }
}
