package io.pocketbus.amqp.messages;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A message as it came off the wire, before anything is made of it. */
public final class Sections {
    static final int HEADER = 0x70;
    static final int DELIVERY_ANNOTATIONS = 0x71;
    static final int MESSAGE_ANNOTATIONS = 0x72;
    static final int PROPERTIES = 0x73;
    static final int APPLICATION_PROPERTIES = 0x74;
    static final int DATA = 0x75;
    static final int SEQUENCE = 0x76;
    static final int VALUE = 0x77;
    static final int FOOTER = 0x78;

    /** The symbolic descriptors, in the order of their codes. */
    private static final List<String> NAMES = List.of(
            "amqp:header:list",
            "amqp:delivery-annotations:map",
            "amqp:message-annotations:map",
            "amqp:properties:list",
            "amqp:application-properties:map",
            "amqp:data:binary",
            "amqp:amqp-sequence:list",
            "amqp:amqp-value:*",
            "amqp:footer:map");

    private final int size;
    Fields header = Fields.NONE;
    Fields properties = Fields.NONE;

    @Nullable
    Object deliveryAnnotations;

    @Nullable
    Object messageAnnotations;

    @Nullable
    Object footer;

    final List<List<?>> sequences = new ArrayList<>();
    boolean hasValue;

    private final List<byte[]> data = new ArrayList<>();
    /** Names and values, in turn. */
    private List<?> applicationProperties = List.of();

    private @Nullable Object value;

    Sections(int size) {
        this.size = size;
    }

    /** Returns the bytes that the message took on the wire. */
    public int size() {
        return size;
    }

    /** Returns the message id, in the type it was sent as. */
    public @Nullable Object messageId() {
        return properties.get(0);
    }

    /** Returns the address for the reply. */
    public @Nullable String replyTo() {
        return properties.text(4);
    }

    /** Returns a copy of the application properties. */
    public Map<String, @Nullable Object> applicationProperties() {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        forEachApplicationProperty(copy::put);
        return copy;
    }

    void forEachApplicationProperty(BiConsumer<String, @Nullable Object> action) {
        for (int i = 0; i < applicationProperties.size(); i += 2) {
            action.accept(Fields.name(applicationProperties.get(i)), applicationProperties.get(i + 1));
        }
    }

    /** Returns the data sections. */
    public List<byte[]> data() {
        return data;
    }

    /** Returns the content of the value section. */
    public @Nullable Object value() {
        return value;
    }

    void add(int section, @Nullable Object content) {
        switch (section) {
            case HEADER -> header = Fields.of(content);
            case DELIVERY_ANNOTATIONS -> deliveryAnnotations = content;
            case MESSAGE_ANNOTATIONS -> messageAnnotations = content;
            case PROPERTIES -> properties = Fields.of(content);
            case APPLICATION_PROPERTIES -> applicationProperties = (List<?>) Objects.requireNonNull(content);
            case DATA -> {
                byte[] bytes = Fields.cast("A data section", content, byte[].class);
                data.add(bytes == null ? new byte[0] : bytes);
            }
            case SEQUENCE -> {
                List<?> items = Fields.cast("A sequence section", content, List.class);
                sequences.add(items == null ? List.of() : items);
            }
            case VALUE -> {
                hasValue = true;
                value = content;
            }
            case FOOTER -> footer = content;
            default -> throw new IllegalArgumentException("The message has a section that AMQP does not define.");
        }
    }

    static int codeOf(@Nullable Object descriptor) {
        if (descriptor instanceof AmqpUnsigned code) {
            return code.value() == (int) code.value() ? (int) code.value() : -1;
        }
        return descriptor instanceof AmqpSymbol name ? HEADER + NAMES.indexOf(name.value()) : -1;
    }
}
