package io.pocketbus.internal;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.Connection;

/**
 * Reaches the package-private members of {@code io.pocketbus} from elsewhere in this module, since Java has no
 * visibility between a package's and everyone's.
 */
public interface Access {
    /** Returns the one implementation, which lives in {@code io.pocketbus} and is not public. */
    static Access get() {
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

    /** Sets the size that replaces the estimate. */
    void setEncodedSize(ServiceBusMessage.Builder message, int bytes);

    /** Returns the object that holds a message's body. */
    Object bodyOf(ServiceBusMessage message);

    /** Gives a builder a message's body, without copying it. */
    void shareBody(ServiceBusMessage from, ServiceBusMessage.Builder to);
}
