package io.pocketbus.amqp.links;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.context.Transactions;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.Sections;
import io.pocketbus.amqp.protocol.IncomingDelivery;
import io.pocketbus.amqp.protocol.Receiver;
import io.pocketbus.spi.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends. It keeps the client in credit and puts transfers together, within a limit. */
public abstract class IncomingLink extends ServerLink {
    private static final int CREDIT = 1_000;
    /** What is kept for a part of a transfer, beside its frame. */
    private static final long PART_BYTES = 128;

    final Receiver receiver;

    private final List<ByteBuffer> parts = new ArrayList<>();
    private int maxBytes;
    private long partBytes;
    private long heldBytes;

    /** Wraps the link that a client has attached. */
    protected IncomingLink(ConnectionContext context, Receiver receiver) {
        super(context, receiver);
        this.receiver = receiver;
        receiver.onPart(this::onPart);
    }

    /** Takes a whole message, and settles it now or later. Throwing rejects it. */
    protected abstract void onMessage(IncomingDelivery delivery, Sections message);

    /** Opens the link, announcing the largest message (WIRE-8). A transfer beyond {@code mostBytes} is not kept. */
    protected final void open(int announcedBytes, int mostBytes) {
        maxBytes = (int) Math.min(mostBytes, context.budget().largestAffordableTransfer());
        receiver.answer().setMaxMessageSize(UnsignedLong.valueOf(announcedBytes));
        open(receiver.asked().getSource());
        receiver.setCredit(CREDIT);
    }

    /** Returns the transaction that the transfer is part of. */
    protected final @Nullable Transaction transactionOf(IncomingDelivery delivery) {
        return context.transactions().of(delivery.clientsState());
    }

    /** Settles the transfer as accepted, within its transaction if it has one. */
    protected final void accept(IncomingDelivery delivery) {
        delivery.settle(Transactions.answer(delivery.clientsState(), Accepted.getInstance()));
    }

    final void reject(IncomingDelivery delivery, Failure failure) {
        context.transactions().failWith(delivery.clientsState(), failure);
        if (failure.isUnknownTransaction()
                && delivery.clientsState() != null
                && context.peer().ignoresAnswerToTransactionalSend()) {
            // No commit on this connection will report the failure, so only a detach can.
            fail(failure);
        } else {
            delivery.settle(new Rejected(errorOf(failure)));
        }
    }

    @Override
    final void clear() {
        parts.clear();
        context.budget().release(heldBytes);
        heldBytes = 0;
    }

    private void onPart(IncomingDelivery delivery, ByteBuffer part) {
        partBytes += part.remaining();
        if (delivery.isPartial()) {
            keep(part);
            return;
        }
        long size = partBytes;
        ByteBuffer whole = size > maxBytes || delivery.isAborted() ? null : join(part);
        partBytes = 0;
        clear();
        if (receiver.credit() < CREDIT / 2) {
            receiver.setCredit(CREDIT);
        }
        try {
            if (whole != null) {
                onMessage(delivery, context.reader().readMessage(whole));
            } else if (!delivery.isAborted()) {
                throw tooLarge(size);
            }
        } catch (RuntimeException e) {
            reject(delivery, Failure.of(e));
        }
    }

    private MessageSizeExceededException tooLarge(long size) {
        if (size <= receiver.answer().getMaxMessageSize().longValue()) {
            return new MessageSizeExceededException("The message takes " + size + " bytes, but the broker's heap has"
                    + " room to receive only " + maxBytes + ". Give its JVM more with -Xmx.");
        }
        return new MessageSizeExceededException("The message takes " + size + " bytes, but the link takes at most "
                + receiver.answer().getMaxMessageSize() + ". Send a reference to the data instead.");
    }

    private void keep(ByteBuffer part) {
        if (partBytes > maxBytes) {
            clear();
        } else {
            // The part keeps its whole frame alive.
            long weight = context.frame().length + PART_BYTES;
            parts.add(part);
            heldBytes += weight;
            context.budget().hold(weight);
        }
    }

    private ByteBuffer join(ByteBuffer last) {
        if (parts.isEmpty()) {
            return last;
        }
        ByteBuffer whole = ByteBuffer.allocate((int) partBytes);
        parts.forEach(whole::put);
        return whole.put(last).flip();
    }
}
