package io.pocketbus.spi;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.internal.Access;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What back ends and test kits need of clients and messages. It stands here so that applications do not see it. */
public final class Plumbing {
    private static final Access ACCESS = Access.INSTANCE;

    private Plumbing() {}

    /** Returns a client that owns the connection, and closes it when it is closed itself. */
    public static ServiceBusClient newClient(Connection connection, ClientOptions options) {
        return ACCESS.newClient(connection, options);
    }

    /** Returns the connection that a client owns. */
    public static Connection connectionOf(ServiceBusClient client) {
        return ACCESS.connectionOf(client);
    }

    /** Returns the part of a message's size that is not its body. */
    public static int propertiesSize(ServiceBusMessage message) {
        return ACCESS.propertiesSize(message);
    }

    /** Returns an upper estimate of the heap that a message's properties take beyond twice their size. */
    public static int heapOverhead(ServiceBusMessage message) {
        return ACCESS.heapOverhead(message);
    }

    /** Returns an upper estimate of the heap that a message's body takes. Copies that share the body give the same. */
    public static long bodyHeapSize(ServiceBusMessage message) {
        return ACCESS.bodyHeapSize(message);
    }

    /**
     * Sets the bytes that a message took on the wire, which then count against the limits in place of an estimate.
     * {@link ServiceBusMessage#toBuilder()} does not carry the size over.
     */
    public static ServiceBusMessage.Builder withEncodedSize(ServiceBusMessage.Builder message, int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("encodedSize must not be negative, but was " + bytes + ".");
        }
        ACCESS.setEncodedSize(message, bytes);
        return message;
    }

    /** Returns an object that is identical for the messages that share one body in the heap. */
    public static Object bodyOf(ServiceBusMessage message) {
        return ACCESS.bodyOf(message);
    }

    /** Returns the arrays that a message keeps its data sections in. The caller must not change them or hand them out. */
    public static List<byte[]> dataSectionsOf(ServiceBusMessage message) {
        return ACCESS.sharedDataSections(message);
    }

    /** Does the same for a sequence body, whose copy could take a good part of a small heap. */
    @SuppressWarnings("unchecked") // The builder takes nothing else for a sequence body.
    public static List<List<@Nullable Object>> sequencesOf(ServiceBusMessage message) {
        return (List<List<@Nullable Object>>) Objects.requireNonNull(ACCESS.sharedStructure(message));
    }

    /** Does the same for a value body. */
    public static @Nullable Object valueOf(ServiceBusMessage message) {
        return ACCESS.sharedStructure(message);
    }

    /** Gives a builder data sections that are not copied. The caller must not touch the arrays again. */
    public static ServiceBusMessage.Builder withDataSections(ServiceBusMessage.Builder message, List<byte[]> sections) {
        ACCESS.shareDataSections(sections, message);
        return message;
    }

    /** Gives a builder another message's body, which the two then share. */
    public static ServiceBusMessage.Builder withBodyOf(ServiceBusMessage.Builder message, ServiceBusMessage other) {
        ACCESS.shareBody(other, message);
        return message;
    }
}
