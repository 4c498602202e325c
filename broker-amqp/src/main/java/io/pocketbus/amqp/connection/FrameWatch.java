package io.pocketbus.amqp.connection;

import io.pocketbus.amqp.links.ServerLink;
import io.pocketbus.amqp.peers.DeliveryRenumbering;
import io.pocketbus.amqp.peers.FullFieldLists;
import io.pocketbus.amqp.transport.FrameSocket;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.engine.AMQPPerformativeEnvelopePool;
import org.apache.qpid.protonj2.engine.EngineHandler;
import org.apache.qpid.protonj2.engine.EngineHandlerContext;
import org.apache.qpid.protonj2.engine.EnginePipeline;
import org.apache.qpid.protonj2.engine.IncomingAMQPEnvelope;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.LinkState;
import org.apache.qpid.protonj2.engine.OutgoingAMQPEnvelope;
import org.apache.qpid.protonj2.engine.exceptions.ProtonException;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.jspecify.annotations.Nullable;

/** Sees each frame as it enters or leaves protonj2's state machine, to make up for what that leaves undone. */
final class FrameWatch implements EngineHandler {
    private final FrameSocket socket;
    private final AMQPPerformativeEnvelopePool<IncomingAMQPEnvelope> envelopes =
            AMQPPerformativeEnvelopePool.incomingEnvelopePool(1);
    private final Map<ClientHandle, Watched> links = new HashMap<>();

    private ClientHandle lastAttachRead = new ClientHandle(0, 0);
    private long lastHandleWritten;
    private long flowsWritten;
    private @Nullable Consumer<Flow> completeNextFlow;

    FrameWatch(FrameSocket socket, EnginePipeline pipeline) {
        this.socket = socket;
        String name = pipeline.firstContext().name();
        EngineHandler stateMachine = pipeline.first();
        // Frames are read from the last handler to the first, and written the other way.
        pipeline.removeFirst()
                .addFirst("full field lists", new FullFieldLists())
                .addFirst("watch", this)
                .addFirst("delivery renumbering", new DeliveryRenumbering())
                .addFirst("repeated link names", new RepeatedLinkNames())
                .addFirst(name, stateMachine);
    }

    /** Notes the link of the attach that is being read. */
    void watch(Link<?> link) {
        Watched watched = new Watched(link);
        link.localOpenHandler(opened -> watched.ourHandle = lastHandleWritten);
        links.put(lastAttachRead, watched);
    }

    /** protonj2 swallows what is thrown while it handles a frame with a payload, and would go on as if all were well. */
    @Override
    public void handleRead(EngineHandlerContext context, IncomingAMQPEnvelope frame) {
        socket.guard(() -> {
            try {
                read(context, frame);
            } catch (ProtonException violation) {
                context.engine().engineFailed(violation);
            }
        });
    }

    @Override
    public void handleWrite(EngineHandlerContext context, OutgoingAMQPEnvelope frame) {
        if (frame.getBody() instanceof Attach attach) {
            lastHandleWritten = attach.getHandle();
        } else if (frame.getBody() instanceof Flow flow) {
            flowsWritten++;
            if (completeNextFlow != null) {
                completeNextFlow.accept(flow);
            }
        }
        context.fireWrite(frame);
    }

    private void read(EngineHandlerContext context, IncomingAMQPEnvelope frame) {
        Performative performative = frame.getBody();
        int channel = frame.getChannel();
        if (performative instanceof Attach attach) {
            lastAttachRead = new ClientHandle(channel, attach.getHandle());
        } else if (performative instanceof Detach detach) {
            beforeDetach(links.remove(new ClientHandle(channel, detach.getHandle())));
        } else if (performative instanceof End) {
            links.keySet().removeIf(handle -> handle.channel == channel);
        }
        long flowsBefore = flowsWritten;
        context.fireRead(frame);
        if (performative instanceof Flow flow && flow.getDrain() && flow.hasHandle() && flowsWritten == flowsBefore) {
            answerSpentDrain(context, channel, flow);
        }
    }

    /** A withheld attach is still owed when the client gives up, but protonj2 cannot send it after a detach. */
    private static void beforeDetach(@Nullable Watched watched) {
        if (watched != null
                && watched.link.getState() == LinkState.IDLE
                && watched.link.getLinkedResource() instanceof ServerLink served) {
            served.stopWithholding();
        }
    }

    /**
     * protonj2 does not answer a drain whose credit went on messages, and the JS SDK then closes its link (WIRE-10).
     * Only protonj2 knows the session's counters, so it is asked to echo them, and its flow is made the link's.
     */
    private void answerSpentDrain(EngineHandlerContext context, int channel, Flow drain) {
        Watched watched = links.get(new ClientHandle(channel, drain.getHandle()));
        if (watched == null
                || !watched.link.isSender()
                || !watched.link.isLocallyOpen()
                || watched.link.getCredit() != 0) {
            return;
        }
        long deliveryCount = Integer.toUnsignedLong((int) (drain.getDeliveryCount() + drain.getLinkCredit()));
        completeNextFlow = flow -> flow.setHandle(watched.ourHandle)
                .setDeliveryCount(deliveryCount)
                .setLinkCredit(0)
                .setDrain(true);
        context.fireRead(envelopes.take(drain.clearHandle().setEcho(true), channel, null));
        completeNextFlow = null;
    }

    private record ClientHandle(int channel, long handle) {}

    private static final class Watched {
        final Link<?> link;
        long ourHandle;

        Watched(Link<?> link) {
            this.link = link;
        }
    }
}
