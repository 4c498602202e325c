package io.pocketbus.amqp.links;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.protocol.OutgoingDelivery;
import io.pocketbus.amqp.protocol.Sender;
import java.nio.ByteBuffer;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A link on which the endpoint sends, as far as the client's credit, its session's window and the socket allow. */
public abstract class OutgoingLink extends ServerLink {
    /** A transfer is remembered until it is settled or its link ends, even after its lock has ended. */
    private static final int UNSETTLED_BYTES = 128;

    final Sender sender;

    private final Runnable resume = this::wake;

    /** Wraps the link that a client has attached. */
    protected OutgoingLink(ConnectionContext context, Sender sender) {
        super(context, sender);
        this.sender = sender;
        sender.onCredit(resume);
    }

    /** Sends what there is to send. Called whenever that may have become possible. */
    protected abstract void pump();

    /** Opens the link for messages that need no settlement. */
    protected final void openPreSettled() {
        sender.answer().setSenderSettleMode(SenderSettleMode.SETTLED);
        open(new Source().setAddress(sender.asked().getSource().getAddress()));
    }

    /** Finishes a transfer that was cut short, and tells whether another can start. If not, a pump will follow. */
    protected final boolean canSend() {
        if (hasEnded()) {
            return false;
        }
        sender.resume();
        if (credit() == 0 && !isMidTransfer()) {
            return false;
        }
        if (!sender.hasRoom() || context.output().isCongested()) {
            context.output().awaitRoom(resume);
            return false;
        }
        return true;
    }

    /** Starts a transfer, after {@link #canSend}. */
    protected final OutgoingDelivery send(byte[] tag, boolean settled, ByteBuffer payload) {
        OutgoingDelivery delivery = sender.send(tag, settled, payload);
        context.budget().hold(settled ? 0 : UNSETTLED_BYTES);
        return delivery;
    }

    /** Tells whether part of the last transfer is still to be sent. */
    protected final boolean isMidTransfer() {
        return sender.isMidTransfer();
    }

    /** Gives back the rest of the credit, if the client has asked for that. */
    protected final void finishDrain() {
        sender.finishDrain();
    }

    final int credit() {
        return sender.credit();
    }

    /** Refuses a message that is larger than the client said that it would take on this link. */
    final void checkSize(ByteBuffer message) {
        UnsignedLong most = sender.asked().getMaxMessageSize();
        if (most != null
                && most.longValue() > 0
                && message.remaining() > most.longValue()
                && !context.peer().understatesMaxMessageSize()) {
            throw new MessageSizeExceededException("The next message takes " + message.remaining()
                    + " bytes, but the receiver's max-message-size is " + most + ". Attach with a larger one.");
        }
    }

    final void settle(OutgoingDelivery transfer, @Nullable DeliveryState state) {
        transfer.settle(state);
        context.budget().release(UNSETTLED_BYTES);
    }

    @Override
    final void clear() {
        context.budget().release((long) UNSETTLED_BYTES * sender.unsettled().size());
        context.output().stopAwaiting(resume);
    }

    final void wake() {
        if (!hasEnded() && sender.isOpen()) {
            pump();
        }
    }
}
