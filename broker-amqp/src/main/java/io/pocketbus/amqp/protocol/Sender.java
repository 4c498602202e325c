package io.pocketbus.amqp.protocol;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.jspecify.annotations.Nullable;

/** A link on which the endpoint sends, within the client's credit and its session's window. */
public final class Sender extends Link {
    private final Map<Integer, OutgoingDelivery> unsettled = new LinkedHashMap<>();
    private Runnable onCredit = () -> {};
    private Consumer<OutgoingDelivery> onDisposition = delivery -> {};
    private @Nullable Unsent unsent;
    private boolean draining;

    Sender(Session session, Attach asked, boolean repeatsName) {
        super(session, asked, Role.SENDER, repeatsName);
    }

    /** Sets what hears that the client has stated its credit. */
    public void onCredit(Runnable listener) {
        onCredit = listener;
    }

    /** Sets what hears that the client has given a delivery a state, or settled it. */
    public void onDisposition(Consumer<OutgoingDelivery> listener) {
        onDisposition = listener;
    }

    /** Tells whether the session's window lets a new delivery start. */
    public boolean hasRoom() {
        return unsent == null && session.flow.hasRoom();
    }

    /** Starts a delivery, which needs credit and room. If the window closes halfway, the rest waits for {@link #resume}. */
    public OutgoingDelivery send(byte[] tag, boolean settled, ByteBuffer message) {
        OutgoingDelivery delivery = new OutgoingDelivery(this, session.newDeliveryId(), settled);
        if (!settled) {
            unsettled.put(delivery.id, delivery);
            session.awaitDisposition(delivery);
        }
        write(new Unsent(delivery, tag, message));
        return delivery;
    }

    /** Sends more of a delivery that was cut short, as far as the window allows. */
    public void resume() {
        if (unsent != null && session.flow.hasRoom()) {
            write(unsent);
        }
    }

    /** Tells whether part of the last delivery is still to be sent. */
    public boolean isMidTransfer() {
        return unsent != null;
    }

    /** Tells whether the client waits for its credit to be used or given back. */
    public boolean isDraining() {
        return draining;
    }

    /** Gives back the rest of the credit, if the client waits for that and no delivery is halfway. */
    public void finishDrain() {
        if (draining && unsent == null) {
            draining = false;
            deliveryCount += credit;
            credit = 0;
            sendFlow(true);
        }
    }

    /** Returns the deliveries that the endpoint has not settled, oldest first. */
    public Collection<OutgoingDelivery> unsettled() {
        return Collections.unmodifiableCollection(unsettled.values());
    }

    /** The deliveries that were on their way when the client stated its credit come out of it. */
    @Override
    void onFlow(Flow flow) {
        if (flow.hasLinkCredit()) {
            long left = flow.getLinkCredit() - (deliveryCount - (int) flow.getDeliveryCount());
            credit = (int) Math.max(0, Math.min(left, Integer.MAX_VALUE));
        }
        draining = flow.getDrain();
        onCredit.run();
        finishSpentDrain();
        if (flow.getEcho()) {
            sendFlow(flow.getDrain());
        }
    }

    @Override
    void forgetDeliveries() {
        unsettled.values().forEach(session::forget);
        unsettled.clear();
        unsent = null;
    }

    boolean isSending(OutgoingDelivery delivery) {
        return unsent != null && unsent.delivery.equals(delivery);
    }

    void updated(OutgoingDelivery delivery) {
        onDisposition.accept(delivery);
    }

    void forget(OutgoingDelivery delivery) {
        unsettled.remove(delivery.id);
        session.forget(delivery);
    }

    private void write(Unsent rest) {
        SessionFlow flow = session.flow;
        ByteBuffer message = rest.message;
        int end = message.limit();
        boolean more = true;
        while (more && flow.hasRoom()) {
            more = message.remaining() > flow.maxPayloadBytes;
            message.limit(more ? message.position() + flow.maxPayloadBytes : end);
            flow.frames.transfer(handle, rest.delivery.id, rest.tag, rest.delivery.isSettled(), more, message);
            message.position(message.limit()).limit(end);
            flow.countSent();
        }
        unsent = more ? rest : null;
        if (more) {
            // The JS SDK reopens its window after a flow or a whole message, but not after a part of one (WIRE-33).
            flow.send(new Flow());
        } else {
            deliveryCount++;
            credit = Math.max(0, credit - 1);
            finishSpentDrain();
        }
    }

    /** The JS SDK closes its link unless a drain is answered even when all of its credit went on messages (WIRE-33). */
    private void finishSpentDrain() {
        if (credit == 0) {
            finishDrain();
        }
    }

    /** What is left to send of a delivery. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Unsent(OutgoingDelivery delivery, byte[] tag, ByteBuffer message) {}
}
