package io.pocketbus;

import io.pocketbus.internal.Access;
import io.pocketbus.internal.RenewableLock;
import io.pocketbus.internal.Stoppable;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Settlement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lends this package's plumbing to the rest of the module. {@link Access#INSTANCE} finds it by name. */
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
    public int heapOverhead(ServiceBusMessage message) {
        return message.heapOverhead();
    }

    @Override
    public long bodyHeapSize(ServiceBusMessage message) {
        return message.bodyHeapSize();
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

    @Override
    public List<byte[]> sharedDataSections(ServiceBusMessage message) {
        return message.sharedBody().sharedSections();
    }

    @Override
    public @Nullable Object sharedStructure(ServiceBusMessage message) {
        return message.sharedBody().sharedStructure();
    }

    @Override
    public void shareDataSections(List<byte[]> sections, ServiceBusMessage.Builder to) {
        to.sharedBody(MessageBody.owning(sections));
    }

    @Override
    public ServiceBusReceiver newReceiver(
            ServiceBusClient client, EntityPath path, ReceiverLink link, ReceiverOptions options) {
        return new ServiceBusReceiver(client, path, link, options);
    }

    @Override
    public void closeWithoutWaiting(ServiceBusReceiver receiver) {
        receiver.closeNow();
    }

    @Override
    public RenewableLock lockOf(ServiceBusReceiver receiver, Renewable target) {
        return new ReceiverLock(receiver, target);
    }

    @Override
    public ServiceBusReceivedMessage newMessage(Delivery delivery, ServiceBusReceiveMode mode) {
        return new ServiceBusReceivedMessage(delivery, mode);
    }

    @Override
    public Delivery deliveryOf(ServiceBusReceivedMessage message) {
        return message.delivery();
    }

    @Override
    public Settlement.@Nullable Outcome outcomeOf(ServiceBusReceivedMessage message) {
        return message.outcome();
    }

    @Override
    public boolean rollBackUncommitted(ServiceBusReceivedMessage message) {
        return message.rollBackUncommitted();
    }

    @Override
    public MessageContext newMessageContext(
            ServiceBusReceivedMessage message, ServiceBusReceiver receiver, Stoppable workers) {
        return new MessageContext(message, receiver, workers);
    }

    @Override
    public ErrorContext newErrorContext(
            Throwable failure, ErrorSource source, String entityPath, @Nullable ServiceBusReceivedMessage message) {
        return new ErrorContext(failure, source, entityPath, message);
    }
}
