package io.pocketbus.amqp.links;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.amqp.context.ConnectionContext;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the endpoint sends, as far as the client's credit, its session's window and the socket allow. */
public abstract class OutgoingLink extends ServerLink {
    /** protonj2 remembers a transfer until it is settled, even after its lock or its link has ended. */
    private static final int UNSETTLED_BYTES = 128;

    final Sender sender;

    private final Runnable resume = this::resume;
    private @Nullable ProtonBuffer unfinished;

    /** Wraps the link that a client has attached. */
    protected OutgoingLink(ConnectionContext context, Sender sender) {
        super(context, sender);
        this.sender = sender;
        sender.creditStateUpdateHandler(unused -> wake());
    }

    /** Sends what there is to send. Called whenever that may have become possible. */
    protected abstract void pump();

    /** Opens the link for messages that need no settlement. */
    protected final void openPreSettled() {
        sender.setSenderSettleMode(SenderSettleMode.SETTLED);
        open(new Source().setAddress(sender.getRemoteSource().getAddress()));
    }

    /** Finishes a transfer that was cut short, and tells whether another can start. If not, a pump will follow. */
    protected final boolean canSend() {
        if (hasEnded()) {
            return false;
        }
        if (unfinished != null && sender.isSendable()) {
            write(sender.current(), unfinished);
        }
        // isSendable() stays true after a drain, so the credit has to be asked too (WIRE-33).
        if (credit() == 0) {
            return false;
        }
        if (unfinished != null || !sender.isSendable() || context.output().isCongested()) {
            context.output().awaitRoom(resume);
            return false;
        }
        return true;
    }

    /** Starts a transfer, after {@link #canSend}. */
    protected final OutgoingDelivery send(byte[] tag, boolean settled, ProtonBuffer payload) {
        OutgoingDelivery delivery = sender.next().setTag(tag);
        if (settled) {
            delivery.settle();
        }
        write(delivery, payload);
        context.budget().hold(settled ? 0 : UNSETTLED_BYTES);
        return delivery;
    }

    /** Tells whether part of the last transfer is still to be sent. */
    protected final boolean isMidTransfer() {
        return unfinished != null;
    }

    /** Gives back the rest of the credit, if the client has asked for that. */
    protected final void finishDrain() {
        if (!hasEnded() && unfinished == null && sender.isDraining()) {
            sender.drained();
        }
    }

    /** A client that takes back credit which is already spent makes protonj2's count negative. */
    final int credit() {
        return Math.max(0, sender.getCredit());
    }

    /** Refuses a message that is larger than the client said that it would take on this link. */
    final void checkSize(ProtonBuffer message) {
        UnsignedLong most = sender.getRemoteMaxMessageSize();
        if (most != null
                && most.longValue() > 0
                && message.getReadableBytes() > most.longValue()
                && !context.peer().understatesMaxMessageSize()) {
            throw new MessageSizeExceededException("The next message takes " + message.getReadableBytes()
                    + " bytes, but the receiver's max-message-size is " + most + ". Attach with a larger one.");
        }
    }

    final void settle(OutgoingDelivery transfer, @Nullable DeliveryState state) {
        transfer.disposition(state, true);
        context.budget().release(UNSETTLED_BYTES);
    }

    /** Stops counting a transfer of a link that the client has ended. The client settles it unheard, or ends its AMQP session. */
    final void forgetTransfer() {
        context.budget().release(UNSETTLED_BYTES);
    }

    private void resume() {
        if (!hasEnded() && !sender.isSendable()) {
            // protonj2 tells only one link when a flow reopens the session's window. This makes it tell them all.
            session().setOutgoingCapacity(0).setOutgoingCapacity(-1);
        }
        wake();
    }

    @Override
    final void clear() {
        unfinished = null;
        context.output().stopAwaiting(resume);
    }

    final void wake() {
        if (!hasEnded() && sender.isLocallyOpen()) {
            pump();
        }
    }

    private void write(OutgoingDelivery delivery, ProtonBuffer payload) {
        delivery.writeBytes(payload);
        unfinished = delivery.isPartial() ? payload : null;
    }
}
