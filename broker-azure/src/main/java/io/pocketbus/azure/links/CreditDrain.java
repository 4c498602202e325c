package io.pocketbus.azure.links;

import com.azure.core.amqp.AmqpLink;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Receiver;
import org.jspecify.annotations.Nullable;

/**
 * Takes a closing receiver's leftover credit back, with AMQP's drain: the service sends what it has and gives up the
 * rest. Detaching alone would not do, since the SDK drops the messages that are on their way, and those stay locked.
 *
 * <p>A link is of no use afterwards, because the SDK goes on counting the credit.
 */
final class CreditDrain {
    /** The SDK passes on no news of credit, so the link has to be asked. */
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final SdkConnection sdk;
    private volatile @Nullable AmqpLink link;
    private volatile boolean started;

    CreditDrain(SdkConnection sdk) {
        this.sdk = sdk;
    }

    /** Takes note of each link that the SDK opens for the receiver. One that comes too late never gets credit. */
    void follow(AmqpLink opened) {
        link = opened;
        if (started) {
            detach(opened);
        }
    }

    /**
     * Drains the link of an inbox that is closed. Completes normally when every late message has been released, the
     * link is gone or {@link SdkConnection#CLOSING_TIME} has passed. It depends on no timer, so any thread but the
     * SDK's own may wait for it.
     */
    CompletableFuture<?> start(Inbox inbox) {
        started = true;
        AmqpLink current = link;
        return current == null || inbox.isAtRest()
                ? CompletableFuture.allOf()
                : CompletableFuture.runAsync(() -> drain(current, inbox), sdk.scheduler);
    }

    private void drain(AmqpLink current, Inbox inbox) {
        long start = System.nanoTime();
        while (!inbox.isAtRest()
                && !current.isDisposed()
                && System.nanoTime() - start < SdkConnection.CLOSING_TIME.toNanos()
                && sdk.internals.onIoThread(current, receiver -> step(current, receiver, inbox))) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** May ask for a drain more than once, as credit that was requested earlier can reach the link later. */
    private static void step(AmqpLink current, Receiver receiver, Inbox inbox) {
        if (receiver.getRemoteState() != EndpointState.ACTIVE) {
            // The SDK gives no credit before the service has answered the attach.
            detach(current);
        } else if (receiver.getRemoteCredit() > 0 && !receiver.draining()) {
            receiver.drain(0);
        }
        inbox.creditReturned(receiver.drained());
    }

    private static void detach(AmqpLink link) {
        var unused = link.closeAsync().onErrorComplete().subscribe();
    }
}
