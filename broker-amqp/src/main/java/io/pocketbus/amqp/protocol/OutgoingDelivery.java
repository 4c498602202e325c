package io.pocketbus.amqp.protocol;

import java.util.UUID;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Role;
import org.jspecify.annotations.Nullable;

/** A message that the endpoint has sent, until both sides have settled it. */
public final class OutgoingDelivery {
    final int id;

    private final Sender sender;
    private boolean settled;
    private boolean settledByClient;
    private @Nullable DeliveryState clientsState;
    private @Nullable UUID token;

    OutgoingDelivery(Sender sender, int id, boolean settled) {
        this.sender = sender;
        this.id = id;
        this.settled = settled;
    }

    /** Returns what the link's owner knows the delivery by. */
    public @Nullable UUID token() {
        return token;
    }

    /** Sets what the link's owner knows the delivery by. */
    public void token(@Nullable UUID value) {
        token = value;
    }

    /** Returns the last state that the client gave it. */
    public @Nullable DeliveryState clientsState() {
        return clientsState;
    }

    /** Tells whether the endpoint has settled it. */
    public boolean isSettled() {
        return settled;
    }

    /** Tells whether the client has settled it, and so wants no answer. */
    public boolean isSettledByClient() {
        return settledByClient;
    }

    /** Tells whether part of it is still to be sent. */
    public boolean isPartial() {
        return sender.isSending(this);
    }

    /** Tells the client a state, and leaves the delivery unsettled. */
    public void answer(@Nullable DeliveryState state) {
        if (!settledByClient && sender.isOpen()) {
            sender.session.flow.frames.disposition(Role.SENDER, id, settled, state);
        }
    }

    /** Tells the client the final state, and forgets the delivery. */
    public void settle(@Nullable DeliveryState state) {
        settled = true;
        sender.forget(this);
        answer(state);
    }

    void onDisposition(Disposition disposition) {
        if (disposition.getState() != null) {
            clientsState = disposition.getState();
        }
        settledByClient = disposition.getSettled();
        sender.updated(this);
    }
}
