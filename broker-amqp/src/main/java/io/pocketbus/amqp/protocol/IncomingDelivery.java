package io.pocketbus.amqp.protocol;

import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** A message that a client is sending or has sent, until the endpoint settles it. */
public final class IncomingDelivery {
    private final Receiver receiver;
    private final int id;
    private final int format;
    private @Nullable DeliveryState clientsState;
    private boolean settled;
    private boolean partial;
    private boolean aborted;

    IncomingDelivery(Receiver receiver, Transfer first) {
        this.receiver = receiver;
        id = (int) first.getDeliveryId();
        format = (int) first.getMessageFormat();
    }

    /** Returns the message format. */
    public int format() {
        return format;
    }

    /** Returns the state that the client sent it in, which is how it names a transaction. */
    public @Nullable DeliveryState clientsState() {
        return clientsState;
    }

    /** Tells whether more of it is to come. */
    public boolean isPartial() {
        return partial;
    }

    /** Tells whether the client has given it up halfway. */
    public boolean isAborted() {
        return aborted;
    }

    /** Tells the client the outcome, unless either side has settled it or the link has ended. */
    public void settle(DeliveryState outcome) {
        if (!settled && receiver.isOpen()) {
            settled = true;
            receiver.session.flow.frames.disposition(Role.RECEIVER, id, true, outcome);
        }
    }

    void onTransfer(Transfer transfer) {
        if (transfer.getState() != null) {
            clientsState = transfer.getState();
        }
        settled |= transfer.getSettled();
        aborted = transfer.getAborted();
        partial = transfer.getMore() && !aborted;
    }
}
