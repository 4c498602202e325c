package io.pocketbus.internal;

import io.pocketbus.ClientOptions;
import io.pocketbus.ErrorContext;
import io.pocketbus.ErrorSource;
import io.pocketbus.MessageContext;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.Renewable;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Settlement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the package-private members of {@code io.pocketbus} from elsewhere in this module, since Java has no
 * visibility between a package's and everyone's.
 */
public interface Access {
    /** The one implementation, which lives in {@code io.pocketbus} and is not public. */
    Access INSTANCE = load();

    private static Access load() {
        try {
            var constructor = Class.forName("io.pocketbus.PackageAccess").getDeclaredConstructor();
            constructor.setAccessible(true);
            return (Access) constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("broker-api's jar is incomplete.", e);
        }
    }

    /** Creates a client that owns the connection. */
    ServiceBusClient newClient(Connection connection, ClientOptions options);

    /** Returns a client's connection. */
    Connection connectionOf(ServiceBusClient client);

    /** Returns the part of a message's size that is not its body. */
    int propertiesSize(ServiceBusMessage message);

    /** Returns an upper estimate of the heap that a message's properties take beyond twice their size. */
    int heapOverhead(ServiceBusMessage message);

    /** Returns an upper estimate of the heap that a message's body takes. Copies that share the body give the same. */
    long bodyHeapSize(ServiceBusMessage message);

    /** Sets the size that replaces the estimate. */
    void setEncodedSize(ServiceBusMessage.Builder message, int bytes);

    /** Returns the object that holds a message's body. */
    Object bodyOf(ServiceBusMessage message);

    /** Gives a builder a message's body, without copying it. */
    void shareBody(ServiceBusMessage from, ServiceBusMessage.Builder to);

    /** Returns a body's data sections, without copying them. */
    List<byte[]> sharedDataSections(ServiceBusMessage message);

    /** Returns a body's sequence sections or its value, without copying them. */
    @Nullable
    Object sharedStructure(ServiceBusMessage message);

    /** Gives a builder data sections, without copying them. */
    void shareDataSections(List<byte[]> sections, ServiceBusMessage.Builder to);

    /** Creates a receiver that its client does not close. */
    ServiceBusReceiver newReceiver(
            ServiceBusClient client, EntityPath path, ReceiverLink link, ReceiverOptions options);

    /** Closes a receiver without waiting for a remote back end to confirm it. */
    void closeWithoutWaiting(ServiceBusReceiver receiver);

    /** Returns the lock of a message or session, to be renewed through the receiver. */
    RenewableLock lockOf(ServiceBusReceiver receiver, Renewable target);

    /** Wraps a delivery that was received in the given mode. */
    ServiceBusReceivedMessage newMessage(Delivery delivery, ServiceBusReceiveMode mode);

    /** Returns the delivery that a message wraps. */
    Delivery deliveryOf(ServiceBusReceivedMessage message);

    /** Returns how the message was settled, or null if it is not. */
    Settlement.@Nullable Outcome outcomeOf(ServiceBusReceivedMessage message);

    /** Tells whether the message was settled in a transaction that did not commit, after rolling that back if it is open. */
    boolean rollBackUncommitted(ServiceBusReceivedMessage message);

    /** Creates what a message handler is given. */
    MessageContext newMessageContext(ServiceBusReceivedMessage message, ServiceBusReceiver receiver, Stoppable workers);

    /** Creates what an error handler is given. */
    ErrorContext newErrorContext(
            Throwable failure, ErrorSource source, String entityPath, @Nullable ServiceBusReceivedMessage message);
}
