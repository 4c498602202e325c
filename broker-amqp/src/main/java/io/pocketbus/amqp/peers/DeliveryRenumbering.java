package io.pocketbus.amqp.peers;

import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.protonj2.engine.EngineHandler;
import org.apache.qpid.protonj2.engine.EngineHandlerContext;
import org.apache.qpid.protonj2.engine.IncomingAMQPEnvelope;
import org.apache.qpid.protonj2.engine.OutgoingAMQPEnvelope;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;

/**
 * Numbers a client's deliveries in sequence, and answers each under the id that the client gave it. When several of
 * the Python SDK's threads or tasks send at once, it repeats one id and skips the next. Azure takes that, while
 * protonj2 would close the connection (WIRE-37).
 */
public final class DeliveryRenumbering implements EngineHandler {
    private final Map<Integer, Numbering> byClientChannel = new HashMap<>();
    private final Map<Integer, Numbering> byOurChannel = new HashMap<>();

    /** Creates the handler for one connection's pipeline. */
    public DeliveryRenumbering() {}

    @Override
    public void handleRead(EngineHandlerContext context, IncomingAMQPEnvelope frame) {
        Performative body = frame.getBody();
        Numbering numbering = byClientChannel.get(frame.getChannel());
        if (body instanceof Transfer transfer && numbering != null) {
            numbering.renumber(transfer);
        } else if (body instanceof Detach detach && numbering != null) {
            numbering.unfinishedByHandle.remove(detach.getHandle());
        } else if (body instanceof End) {
            byClientChannel.remove(frame.getChannel());
        }
        context.fireRead(frame);
    }

    @Override
    public void handleWrite(EngineHandlerContext context, OutgoingAMQPEnvelope frame) {
        Performative body = frame.getBody();
        if (body instanceof Disposition disposition && disposition.getRole() == Role.RECEIVER) {
            Numbering numbering = byOurChannel.get(frame.getChannel());
            if (numbering != null) {
                numbering.restore(disposition);
            }
        } else if (body instanceof Begin begin) {
            Numbering numbering = new Numbering();
            byClientChannel.put(begin.getRemoteChannel(), numbering);
            byOurChannel.put(frame.getChannel(), numbering);
        } else if (body instanceof End) {
            byOurChannel.remove(frame.getChannel());
        }
        context.fireWrite(frame);
    }

    /** The deliveries of one AMQP session. For a client that counts properly, no id is changed or remembered. */
    private static final class Numbering {
        final Map<Long, Integer> unfinishedByHandle = new HashMap<>();

        private final Map<Integer, Long> clientIds = new HashMap<>();
        private boolean started;
        private int nextId;

        void renumber(Transfer transfer) {
            Integer unfinished = unfinishedByHandle.isEmpty() ? null : unfinishedByHandle.remove(transfer.getHandle());
            if (unfinished == null && !transfer.hasDeliveryId()) {
                return;
            }
            int id = unfinished != null ? unfinished : idOfNewDelivery(transfer);
            transfer.setDeliveryId(Integer.toUnsignedLong(id));
            if (transfer.getSettled() || transfer.getAborted()) {
                clientIds.remove(id);
            }
            if (transfer.getMore() && !transfer.getAborted()) {
                unfinishedByHandle.put(transfer.getHandle(), id);
            }
        }

        /** The endpoint answers each delivery by itself, and once. */
        void restore(Disposition disposition) {
            Long clientId = clientIds.isEmpty() ? null : clientIds.remove((int) disposition.getFirst());
            if (clientId != null) {
                disposition.setFirst(clientId);
            }
        }

        private int idOfNewDelivery(Transfer transfer) {
            int clientId = (int) transfer.getDeliveryId();
            int id = started ? nextId : clientId;
            started = true;
            nextId = id + 1;
            if (id != clientId) {
                clientIds.put(id, transfer.getDeliveryId());
            }
            return id;
        }
    }
}
