package io.pocketbus;

import io.pocketbus.internal.Stoppable;
import org.jspecify.annotations.Nullable;

/** What a processor's message handler is given. A message that the handler settles is left alone by the processor. */
public final class MessageContext {
    private final ServiceBusReceivedMessage message;
    private final ServiceBusReceiver receiver;
    private final Stoppable workers;

    MessageContext(ServiceBusReceivedMessage message, ServiceBusReceiver receiver, Stoppable workers) {
        this.message = message;
        this.receiver = receiver;
        this.workers = workers;
    }

    /** Returns the message. */
    public ServiceBusReceivedMessage message() {
        return message;
    }

    /** Removes the message for good. */
    public void complete() {
        receiver.completeMessage(message);
    }

    /** Unlocks the message for another try. */
    public void abandon() {
        receiver.abandonMessage(message);
    }

    /** Sets the message aside until it is asked for by its sequence number. */
    public void defer() {
        receiver.deferMessage(message);
    }

    /** Moves the message to the dead-letter queue. */
    public void deadLetter() {
        receiver.deadLetterMessage(message);
    }

    /** Moves the message to the dead-letter queue, with a reason and a description. */
    public void deadLetter(@Nullable String reason, @Nullable String description) {
        receiver.deadLetterMessage(message, reason, description);
    }

    /**
     * Returns the processor's receiver, for settling in a transaction or with new properties, renewing a lock, peeking
     * or fetching deferred messages. Do not close it.
     */
    public ServiceBusReceiver receiver() {
        return receiver;
    }

    /**
     * Returns the message's session.
     *
     * @throws IllegalStateException if this is not a session processor
     */
    public ServiceBusSession session() {
        ServiceBusSession session = receiver.session();
        if (session == null) {
            throw new IllegalStateException("This processor holds no sessions. Use getQueueSessionProcessor or"
                    + " getSubscriptionSessionProcessor on an entity that requires them.");
        }
        return session;
    }

    /**
     * Gives up the session once its running handlers have finished, so that another can take its place.
     *
     * @throws IllegalStateException if this is not a session processor
     */
    public void releaseSession() {
        session();
        workers.stop();
    }

    /** Tells whether the processor, or its hold on this session, is stopping. A long handler should then end early. */
    public boolean isStopping() {
        return workers.isStopping();
    }
}
