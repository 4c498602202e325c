package io.pocketbus.spi;

import io.pocketbus.ServiceBusReceiveMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client's connection to a namespace. */
public interface Connection {
    /** Returns the namespace's host name. */
    String fullyQualifiedNamespace();

    /** Returns the namespace's time, which is the only time that clients may use. */
    Scheduler scheduler();

    /** Returns the namespace's administration. */
    Administration administration();

    /** Returns the least time to wait before concluding that there is nothing to receive: zero in process. */
    Duration shortestWait();

    /**
     * Tells whether {@link ReceiverLink#release} can take a message back uncounted, in either mode. If it cannot, the
     * clients deliver whatever a receive has already got, even to a caller that is interrupted, cancelling or stopping.
     */
    default boolean canRelease() {
        return true;
    }

    /** Returns a link for sending. A missing entity fails on first use (ENT-5). */
    SenderLink openSender(EntityPath path);

    /** Returns a link for receiving without a session. A missing entity fails on first use (ENT-5). */
    ReceiverLink openReceiver(EntityPath path, ServiceBusReceiveMode mode);

    /**
     * Returns a link that receives only the messages which a JMS selector selects, and leaves the others.
     *
     * @throws IllegalArgumentException if the selector is malformed or unsupported
     */
    default ReceiverLink openSelectingReceiver(EntityPath path, ServiceBusReceiveMode mode, String selector) {
        throw new UnsupportedOperationException("This back end does not serve JMS clients.");
    }

    /**
     * Returns a link whose receives show each selected message once, and neither lock nor remove it.
     *
     * @throws IllegalArgumentException if the selector is malformed or unsupported
     */
    default ReceiverLink openBrowser(EntityPath path, String selector) {
        throw new UnsupportedOperationException("This back end does not serve JMS clients.");
    }

    /** Declares that this connection's client, as in JMS, cannot settle again what a rolled-back transaction settled. */
    default void abandonOnRollback() {
        throw new UnsupportedOperationException("This back end does not serve JMS clients.");
    }

    /**
     * Locks a session and gives a link to it. With a null id this waits, without a limit, for the next available
     * session. The caller times out by cancelling the future; if {@code cancel} returns false, the future has its
     * result and the caller must use or close the link.
     */
    CompletableFuture<ReceiverLink> acceptSession(
            EntityPath path, ServiceBusReceiveMode mode, @Nullable String sessionId);

    /** Lists the sessions that have messages or state or, given an instant, those whose state changed after it. */
    CompletableFuture<List<String>> listSessions(EntityPath path, @Nullable Instant stateUpdatedAfter);

    /** Starts a transaction. One that is cross-entity sends via the first entity that this connection used. */
    Transaction beginTransaction(boolean crossEntity);

    /**
     * Acts out a broken network connection: the locks and sessions held through it are freed without counting a
     * delivery, its transactions roll back, and its waiting calls fail. It can be used again afterwards.
     */
    void drop();

    /**
     * Reports that the client vanished, as when its socket is lost. Its sessions are freed, its transactions roll back
     * and its waiting calls fail. Whether its message locks are freed or run out is the back end's rule.
     */
    default void lose() {
        drop();
    }

    /**
     * Declares, before the first link is used, that this connection's transactions are cross-entity. Its first sender
     * or receiver then fixes the one entity that it may receive from (TXN-7).
     */
    default void useCrossEntityTransactions() {}

    /**
     * Completes when the receiver links closed so far can take no more messages, which over a network is later than
     * their {@code close} returns. It never fails, and gives up within seconds if the service does not answer.
     */
    default CompletableFuture<?> closedLinksAtRest() {
        return CompletableFuture.allOf();
    }

    /**
     * Hears that one of a processor's handlers threw, on the handler's thread and before the message is settled. The delivery is
     * null if the handler had none, as when a session is initialized.
     */
    default void handlerFailed(EntityPath path, @Nullable Delivery delivery, Throwable failure) {}

    /** Closes in an orderly way, after its links: open transactions roll back, and message locks run on (LCK-9). */
    void close();
}
