package io.pocketbus;

import io.pocketbus.internal.Access;
import io.pocketbus.spi.Connection;

/** Lends this package's plumbing to the rest of the module. {@link Access#get} finds it by name. */
final class PackageAccess implements Access {
    @Override
    public ServiceBusClient newClient(Connection connection, ClientOptions options) {
        return new ServiceBusClient(connection, options, null);
    }

    @Override
    public Connection connectionOf(ServiceBusClient client) {
        return client.connection();
    }

    @Override
    public int propertiesSize(ServiceBusMessage message) {
        return message.propertiesSize();
    }

    @Override
    public void setEncodedSize(ServiceBusMessage.Builder message, int bytes) {
        message.encodedSize(bytes);
    }

    @Override
    public Object bodyOf(ServiceBusMessage message) {
        return message.sharedBody();
    }

    @Override
    public void shareBody(ServiceBusMessage from, ServiceBusMessage.Builder to) {
        to.sharedBody(from.sharedBody());
    }
}
