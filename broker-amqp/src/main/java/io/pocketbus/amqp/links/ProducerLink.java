package io.pocketbus.amqp.links;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.Fields;
import io.pocketbus.amqp.messages.Sections;
import io.pocketbus.amqp.protocol.IncomingDelivery;
import io.pocketbus.amqp.protocol.Receiver;
import io.pocketbus.core.jms.JmsSession;
import io.pocketbus.spi.Plumbing;
import io.pocketbus.spi.SenderLink;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** A client's sender to a queue or topic. */
public final class ProducerLink extends IncomingLink {
    private static final int BATCH_FORMAT = 0x80013700;
    private static final String DELIVERY_TIME = "x-opt-delivery-time";
    private static final Symbol MAX_BATCH_SIZE = Symbol.valueOf("com.microsoft:max-message-batch-size");
    private static final Symbol TRANSFER_DESTINATION = Symbol.valueOf("com.microsoft:transfer-destination-address");
    /** The broker judges sizes. The link only refuses what is so much larger that it need not be read. */
    private static final int SLACK_BYTES = 64 * 1024;

    private final Address address;
    private @Nullable SenderLink entity;

    /** Wraps a link to the address. */
    public ProducerLink(ConnectionContext context, Receiver receiver, Address address) {
        super(context, receiver);
        this.address = address;
    }

    @Override
    protected void attach() {
        context.grants().require(address.path(), Right.SEND);
        if (remoteProperty(TRANSFER_DESTINATION) != null) {
            throw Failure.notImplemented("A link cannot name a transfer destination. Build the client with"
                    + " cross-entity transactions enabled, and send to the destination itself.");
        }
        JmsSession jms = jmsSession();
        entity = jms == null
                ? context.broker().openSender(address.entity())
                : jms.openProducer(JmsTermini.destination(receiver.asked().getTarget(), address));
        context.ioThread().call(entity::attach, this::onAttached, this::fail);
    }

    @Override
    protected void onMessage(IncomingDelivery delivery, Sections message) {
        context.grants().require(address.path(), Right.SEND);
        List<ServiceBusMessage> messages = unpack(delivery.format(), message);
        SenderLink target = Objects.requireNonNull(entity);
        context.ioThread()
                .call(
                        () -> target.send(messages, transactionOf(delivery)),
                        sent -> accept(delivery),
                        failure -> reject(delivery, failure));
    }

    @Override
    protected void onEnd() {
        if (entity != null) {
            entity.close();
        }
    }

    private void onAttached(SenderLink.Limits limits) {
        if (!hasEnded()) {
            receiver.answer().setProperties(Map.of(MAX_BATCH_SIZE, UnsignedLong.valueOf(limits.maxBatchBytes())));
            open(limits.maxMessageBytes(), Math.max(limits.maxMessageBytes(), limits.maxBatchBytes()) + SLACK_BYTES);
        }
    }

    /** A JMS client reckons a delivery time by the real clock, from the moment that it stamps on the message. */
    private ServiceBusMessage withDeliveryDelay(ServiceBusMessage message) {
        JmsSession jms = jmsSession();
        Object given = jms == null ? null : message.amqp().annotations().get(DELIVERY_TIME);
        if (jms == null || given == null) {
            return message;
        }
        jms.requireDeliveryDelay();
        Instant due = given instanceof Instant time
                ? time
                : Instant.ofEpochMilli(Objects.requireNonNull(Fields.integer(DELIVERY_TIME, given)));
        Instant sent = Objects.requireNonNullElseGet(message.amqp().creationTime(), Instant::now);
        return Plumbing.withEncodedSize(message.toBuilder(), message.sizeInBytes())
                .scheduledEnqueueTime(context.clock().deadlineFromClient(due, sent))
                .build();
    }

    /** Each data section of a batch is a whole message (WIRE-11). */
    private List<ServiceBusMessage> unpack(int format, Sections message) {
        if (format == 0) {
            return List.of(withDeliveryDelay(context.incomingMessages().toMessage(message)));
        }
        if (format != BATCH_FORMAT || message.data().isEmpty()) {
            throw new IllegalArgumentException(
                    "A transfer must be one message in format 0, or at least one in the batch format 0x80013700.");
        }
        List<ServiceBusMessage> messages = new ArrayList<>(message.data().size());
        for (byte[] encoded : message.data()) {
            messages.add(context.incomingMessages().toMessage(context.reader().readMessage(encoded)));
        }
        return messages;
    }
}
