package io.pocketbus.amqp.links;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.context.Transactions;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.Sections;
import io.pocketbus.spi.Transaction;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends. It keeps the client in credit and puts transfers together, within a limit. */
public abstract class IncomingLink extends ServerLink {
    private static final int CREDIT = 1_000;
    /** What protonj2 keeps for a transfer, beside its frame. */
    private static final long TRANSFER_BYTES = 128;

    final Receiver receiver;

    private final List<ProtonBuffer> parts = new ArrayList<>();
    private int maxBytes;
    private long partBytes;
    private long heldBytes;

    /** Wraps the link that a client has attached. */
    protected IncomingLink(ConnectionContext context, Receiver receiver) {
        super(context, receiver);
        this.receiver = receiver;
        receiver.deliveryReadHandler(this::onTransfer);
    }

    /** Takes a whole message, and settles it now or later. Throwing rejects it. */
    protected abstract void onMessage(IncomingDelivery delivery, Sections message);

    /** Opens the link, announcing the largest message (WIRE-8). A transfer beyond {@code mostBytes} is not kept. */
    protected final void open(int announcedBytes, int mostBytes) {
        maxBytes = (int) Math.min(mostBytes, context.budget().largestAffordableTransfer());
        receiver.setMaxMessageSize(UnsignedLong.valueOf(announcedBytes));
        open(receiver.getRemoteSource());
        receiver.addCredit(CREDIT);
    }

    /** Returns the transaction that the transfer is part of. */
    protected final @Nullable Transaction transactionOf(IncomingDelivery delivery) {
        return context.transactions().of(delivery.getRemoteState());
    }

    /** Settles the transfer as accepted, within its transaction if it has one. */
    protected final void accept(IncomingDelivery delivery) {
        settle(delivery, Transactions.answer(delivery.getRemoteState(), Accepted.getInstance()));
    }

    final void reject(IncomingDelivery delivery, Failure failure) {
        context.transactions().failWith(delivery.getRemoteState(), failure);
        if (failure.isUnknownTransaction()
                && delivery.getRemoteState() != null
                && context.peer().ignoresAnswerToTransactionalSend()) {
            // No commit on this connection will report the failure, so only a detach can.
            fail(failure);
        } else {
            settle(delivery, new Rejected(errorOf(failure)));
        }
    }

    final void settle(IncomingDelivery delivery, DeliveryState state) {
        if (!hasEnded()) {
            delivery.disposition(state, true);
        }
    }

    @Override
    final void clear() {
        parts.clear();
        context.budget().release(heldBytes);
        heldBytes = 0;
    }

    private void onTransfer(IncomingDelivery delivery) {
        ProtonBuffer part = delivery.readAll();
        if (hasEnded() || !receiver.isLocallyOpen()) {
            onStray(delivery);
            return;
        }
        partBytes += part == null ? 0 : part.getReadableBytes();
        if (delivery.isPartial() && !delivery.isAborted()) {
            keep(part);
            return;
        }
        long size = partBytes;
        ProtonBuffer whole = size > maxBytes || delivery.isAborted() ? null : join(part);
        partBytes = 0;
        clear();
        if (receiver.getCredit() < CREDIT / 2) {
            receiver.addCredit(CREDIT - receiver.getCredit());
        }
        try {
            if (delivery.isAborted()) {
                delivery.settle();
            } else if (whole == null) {
                throw tooLarge(size);
            } else {
                onMessage(delivery, context.reader().readMessage(whole));
            }
        } catch (RuntimeException e) {
            reject(delivery, Failure.of(e));
        }
    }

    private MessageSizeExceededException tooLarge(long size) {
        if (size <= receiver.getMaxMessageSize().longValue()) {
            return new MessageSizeExceededException("The message takes " + size + " bytes, but the broker's heap has"
                    + " room to receive only " + maxBytes + ". Give its JVM more with -Xmx.");
        }
        return new MessageSizeExceededException("The message takes " + size + " bytes, but the link takes at most "
                + receiver.getMaxMessageSize() + ". Send a reference to the data instead.");
    }

    private void keep(@Nullable ProtonBuffer part) {
        if (partBytes > maxBytes) {
            clear();
        } else if (part != null) {
            // The part keeps its whole frame alive.
            long weight = context.frame().length + TRANSFER_BYTES;
            parts.add(part);
            heldBytes += weight;
            context.budget().hold(weight);
        }
    }

    private ProtonBuffer join(@Nullable ProtonBuffer last) {
        if (parts.isEmpty() && last != null) {
            return last;
        }
        ProtonBuffer whole = ProtonBufferAllocator.defaultAllocator().allocate((int) partBytes);
        parts.forEach(whole::writeBytes);
        return (last == null ? whole : whole.writeBytes(last)).convertToReadOnly();
    }

    /** Transfers may be in flight when a link fails. They can no longer be settled, so each stays in memory. */
    private void onStray(IncomingDelivery delivery) {
        if (delivery.getTransferCount() <= 1) {
            context.budget().hold(context.frame().length + TRANSFER_BYTES);
        }
    }
}
