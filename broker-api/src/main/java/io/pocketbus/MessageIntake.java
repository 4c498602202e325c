package io.pocketbus;

import io.pocketbus.internal.Handover;
import io.pocketbus.spi.Delivery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a link's deliveries into the messages that a receiver returns. */
final class MessageIntake extends Handover<List<Delivery>, List<ServiceBusReceivedMessage>> {
    private final ServiceBusReceiver receiver;
    private final @Nullable AutoLockRenewer renewer;

    MessageIntake(ServiceBusReceiver receiver, @Nullable AutoLockRenewer renewer) {
        super(receiver.client.connection());
        this.receiver = receiver;
        this.renewer = renewer;
    }

    void checkRenewerOpen() {
        if (renewer != null) {
            renewer.checkOpen();
        }
    }

    /** Wraps deliveries that were received in the given mode or, with null, peeked. */
    static List<ServiceBusReceivedMessage> wrap(List<Delivery> deliveries, @Nullable ServiceBusReceiveMode mode) {
        if (deliveries.isEmpty()) {
            return List.of();
        }
        if (deliveries.size() == 1) {
            return List.of(new ServiceBusReceivedMessage(deliveries.get(0), mode));
        }
        List<ServiceBusReceivedMessage> messages = new ArrayList<>(deliveries.size());
        for (Delivery delivery : deliveries) {
            messages.add(new ServiceBusReceivedMessage(delivery, mode));
        }
        return Collections.unmodifiableList(messages);
    }

    @Override
    protected List<ServiceBusReceivedMessage> accept(List<Delivery> deliveries) {
        List<ServiceBusReceivedMessage> messages = wrap(deliveries, receiver.receiveMode());
        if (renewer != null) {
            for (ServiceBusReceivedMessage message : messages) {
                renewer.registerReceived(receiver, message);
            }
        }
        return messages;
    }

    @Override
    protected boolean isEmpty(List<ServiceBusReceivedMessage> messages) {
        return messages.isEmpty();
    }

    @Override
    protected void giveBack(List<Delivery> deliveries) {
        receiver.link.release(deliveries);
    }

    @Override
    protected boolean canGiveBack() {
        return receiver.client.connection().canRelease();
    }

    @Override
    protected List<ServiceBusReceivedMessage> timedOut() {
        return List.of();
    }
}
