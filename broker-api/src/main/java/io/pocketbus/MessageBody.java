package io.pocketbus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.spi.Sizes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A body in one of AMQP's three forms. It owns its content and hands out only copies. */
final class MessageBody {
    static final MessageBody EMPTY = owning(new byte[0]);

    private final AmqpMessageBodyType type;
    /** A {@code byte[]} for the usual single data section, else the list of sections or the value. */
    private final @Nullable Object content;

    private final int size;

    private MessageBody(AmqpMessageBodyType type, @Nullable Object content) {
        this.type = type;
        this.content = content;
        size = content instanceof byte[] bytes
                ? bytes.length
                : (int) Math.min(Sizes.ofValue(content), Integer.MAX_VALUE);
    }

    static MessageBody owning(byte[] bytes) {
        return new MessageBody(AmqpMessageBodyType.DATA, bytes);
    }

    static MessageBody owning(List<byte[]> sections) {
        return sections.size() == 1
                ? owning(sections.get(0))
                : new MessageBody(AmqpMessageBodyType.DATA, List.copyOf(sections));
    }

    static MessageBody ofData(List<byte[]> sections) {
        return owning(copies(sections));
    }

    static MessageBody ofSequence(List<? extends List<? extends @Nullable Object>> sections) {
        return new MessageBody(AmqpMessageBodyType.SEQUENCE, AmqpValues.copyList("body", List.copyOf(sections)));
    }

    static MessageBody ofValue(@Nullable Object value) {
        return new MessageBody(AmqpMessageBodyType.VALUE, AmqpValues.copy("body", value));
    }

    AmqpMessageBodyType type() {
        return type;
    }

    long sizeInBytes() {
        return size;
    }

    /** Returns the most heap that the body takes, beyond the objects that every message has. */
    long heapSize() {
        if (content instanceof byte[]) {
            return size;
        }
        return content instanceof String ? 2L * size : AmqpValues.heapSize(content);
    }

    /** Returns the body as bytes, which the caller must not change or hand out. */
    byte[] sharedBytes() {
        if (content instanceof byte[] bytes) {
            return bytes;
        }
        if (content instanceof String text) {
            return text.getBytes(UTF_8);
        }
        List<byte[]> sections = sharedSections();
        ByteBuffer joined = ByteBuffer.allocate(
                sections.stream().mapToInt(section -> section.length).sum());
        sections.forEach(joined::put);
        return joined.array();
    }

    /** Returns the data sections, which the caller must not change or hand out. */
    @SuppressWarnings("unchecked") // A data body that is not one array is a list of them.
    List<byte[]> sharedSections() {
        require(AmqpMessageBodyType.DATA);
        return content instanceof byte[] bytes ? List.of(bytes) : (List<byte[]>) Objects.requireNonNull(content);
    }

    /** Returns the sections of a sequence body, or the value, which the caller must not change or hand out. */
    @Nullable
    Object sharedStructure() {
        return content;
    }

    List<byte[]> dataSections() {
        return copies(sharedSections());
    }

    List<List<@Nullable Object>> sequences() {
        require(AmqpMessageBodyType.SEQUENCE);
        List<List<@Nullable Object>> sections = new ArrayList<>();
        if (content instanceof List<?> list) {
            list.forEach(section -> sections.add(AmqpValues.copyList("body", (List<?>) section)));
        }
        return sections;
    }

    @Nullable
    Object value() {
        require(AmqpMessageBodyType.VALUE);
        return AmqpValues.copy("body", content);
    }

    private static List<byte[]> copies(List<byte[]> sections) {
        List<byte[]> copies = new ArrayList<>(sections.size());
        sections.forEach(section -> copies.add(section.clone()));
        return copies;
    }

    private void require(AmqpMessageBodyType wanted) {
        if (type != wanted) {
            throw new IllegalStateException("The body is an AMQP " + type + ", not " + wanted
                    + ". Check bodyType(), then call body(), bodyAsSequences() or bodyAsValue().");
        }
    }
}
