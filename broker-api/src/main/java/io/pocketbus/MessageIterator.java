package io.pocketbus;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Receives one message at a time, until the receiver's wait passes without one or the receiver closes. */
final class MessageIterator implements Iterator<ServiceBusReceivedMessage> {
    private final ServiceBusReceiver receiver;
    private List<ServiceBusReceivedMessage> next = List.of();
    private boolean ended;

    MessageIterator(ServiceBusReceiver receiver) {
        this.receiver = receiver;
    }

    @Override
    public boolean hasNext() {
        if (next.isEmpty() && !ended) {
            receiver.intake.checkRenewerOpen();
            try {
                next = receiver.receiveMessages(1);
                ended = next.isEmpty();
            } catch (ClosedException closed) {
                // Closing the receiver, its client or its namespace is how another thread ends the loop.
                ended = true;
            }
        }
        return !ended;
    }

    @Override
    public ServiceBusReceivedMessage next() {
        if (!hasNext()) {
            throw new NoSuchElementException("No message arrived within the receiver's maxWaitTime, or it was closed.");
        }
        ServiceBusReceivedMessage message = next.get(0);
        next = List.of();
        return message;
    }
}
