package io.pocketbus.amqp.protocol;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** An AMQP session, which has nothing to do with Service Bus's. It hands each frame to its link or its delivery. */
public final class Session {
    final SessionFlow flow;

    private final Map<Long, Link> links = new LinkedHashMap<>();
    private final Set<String> names = new HashSet<>();
    /** What has been sent and awaits the client's disposition, by delivery id. */
    private final Map<Integer, OutgoingDelivery> unsettled = new HashMap<>();

    private int nextDeliveryId;

    Session(SessionFlow flow) {
        this.flow = flow;
    }

    /** Returns the links that the client has attached and not detached. */
    public Collection<Link> links() {
        return Collections.unmodifiableCollection(links.values());
    }

    /** Takes a frame, and returns the new link if it was an attach. */
    @Nullable
    Link read(Object performative, ByteBuffer payload) {
        if (performative instanceof Transfer transfer) {
            onTransfer(transfer, payload);
        } else if (performative instanceof Disposition disposition) {
            onDisposition(disposition);
        } else if (performative instanceof Flow update) {
            onFlow(update);
        } else if (performative instanceof Attach attach) {
            return onAttach(attach);
        } else if (performative instanceof Detach detach) {
            onDetach(detach);
        } else {
            throw ProtocolViolation.illegalState("A frame holds something that a session does not take.");
        }
        return null;
    }

    void discardLinks(boolean byClient) {
        List<Link> all = List.copyOf(links.values());
        links.clear();
        all.forEach(link -> link.discard(byClient));
    }

    int newDeliveryId() {
        return nextDeliveryId++;
    }

    void awaitDisposition(OutgoingDelivery delivery) {
        unsettled.put(delivery.id, delivery);
    }

    void forget(OutgoingDelivery delivery) {
        unsettled.remove(delivery.id);
    }

    private Link onAttach(Attach attach) {
        if (links.containsKey(attach.getHandle())) {
            throw new ProtocolViolation(
                    "amqp:session:handle-in-use", "Handle " + attach.getHandle() + " belongs to another link.");
        }
        boolean repeatsName = !names.add(roleAndName(attach));
        Link link = attach.getRole() == Role.RECEIVER
                ? new Sender(this, attach, repeatsName)
                : new Receiver(this, attach, repeatsName);
        links.put(attach.getHandle(), link);
        return link;
    }

    private void onDetach(Detach detach) {
        Link link = link(detach.getHandle());
        links.remove(detach.getHandle());
        if (!link.repeatsName()) {
            names.remove(roleAndName(link.asked()));
        }
        link.onDetach(detach);
    }

    private void onFlow(Flow update) {
        flow.onFlow(update);
        if (update.hasHandle()) {
            link(update.getHandle()).onFlow(update);
        } else if (update.getEcho()) {
            flow.send(new Flow());
        }
    }

    private void onTransfer(Transfer transfer, ByteBuffer payload) {
        flow.countReceived();
        if (!(link(transfer.getHandle()) instanceof Receiver receiver)) {
            throw ProtocolViolation.illegalState("A transfer came on a link on which the client receives.");
        }
        receiver.onTransfer(transfer, payload);
    }

    /** The endpoint settles what it receives by itself, so only the client's word as a receiver matters. */
    private void onDisposition(Disposition disposition) {
        if (disposition.getRole() != Role.RECEIVER) {
            return;
        }
        int first = (int) disposition.getFirst();
        long span = disposition.hasLast() ? Integer.toUnsignedLong((int) disposition.getLast() - first) : 0;
        if (span < unsettled.size()) {
            for (int i = 0; i <= span; i++) {
                update(first + i, disposition);
            }
        } else {
            // A range may name four billion ids, so a long one is searched from the other side.
            unsettled.keySet().stream()
                    .mapToLong(id -> Integer.toUnsignedLong(id - first))
                    .filter(offset -> offset <= span)
                    .sorted()
                    .forEachOrdered(offset -> update(first + (int) offset, disposition));
        }
    }

    private void update(int deliveryId, Disposition disposition) {
        OutgoingDelivery delivery = disposition.getSettled() ? unsettled.remove(deliveryId) : unsettled.get(deliveryId);
        if (delivery != null) {
            delivery.onDisposition(disposition);
        }
    }

    private Link link(long handle) {
        Link link = links.get(handle);
        if (link == null) {
            throw new ProtocolViolation("amqp:session:unattached-handle", "No link has the handle " + handle + ".");
        }
        return link;
    }

    /** Not a record, since the first one that is hashed in a JVM would delay the first client by 15 ms. */
    private static String roleAndName(Attach attach) {
        return attach.getRole() + " " + attach.getName();
    }
}
