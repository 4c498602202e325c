package io.pocketbus.amqp.protocol;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends, within the credit that the endpoint gives it. */
public final class Receiver extends Link {
    private BiConsumer<IncomingDelivery, ByteBuffer> onPart = (delivery, part) -> {};
    private @Nullable IncomingDelivery unfinished;

    Receiver(Session session, Attach asked, boolean repeatsName) {
        super(session, asked, Role.RECEIVER, repeatsName);
        deliveryCount = (int) asked.getInitialDeliveryCount();
    }

    /** Sets what takes the bytes of each frame of a delivery. */
    public void onPart(BiConsumer<IncomingDelivery, ByteBuffer> listener) {
        onPart = listener;
    }

    /** Lets the client send that many deliveries from now on. */
    public void setCredit(int deliveries) {
        credit = deliveries;
        sendFlow(false);
    }

    @Override
    void onFlow(Flow flow) {
        if (flow.getEcho()) {
            sendFlow(false);
        }
    }

    @Override
    void forgetDeliveries() {
        unfinished = null;
    }

    /**
     * Any id is taken. When several of the Python SDK's threads send at once, it repeats one id and skips the next, and
     * Azure answers each delivery under the id that it came with (WIRE-37).
     */
    void onTransfer(Transfer transfer, ByteBuffer payload) {
        if (hasEnded()) {
            // It was on its way when the endpoint detached, and the detach is its answer.
            return;
        }
        IncomingDelivery delivery = unfinished != null ? unfinished : start(transfer);
        delivery.onTransfer(transfer);
        unfinished = delivery.isPartial() ? delivery : null;
        if (unfinished == null) {
            deliveryCount++;
            credit--;
        }
        onPart.accept(delivery, payload);
    }

    private IncomingDelivery start(Transfer transfer) {
        if (!transfer.hasDeliveryId()) {
            throw new ProtocolViolation("amqp:invalid-field", "The first frame of a delivery must have its id.");
        }
        if (credit == 0) {
            throw new ProtocolViolation(
                    "amqp:link:transfer-limit-exceeded", "A transfer came on a link without credit.");
        }
        return new IncomingDelivery(this, transfer);
    }
}
