package io.pocketbus.amqp.connection;

import io.pocketbus.amqp.links.ServerLink;
import io.pocketbus.amqp.transport.FrameSocket;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.protonj2.engine.EngineHandler;
import org.apache.qpid.protonj2.engine.EngineHandlerContext;
import org.apache.qpid.protonj2.engine.EnginePipeline;
import org.apache.qpid.protonj2.engine.IncomingAMQPEnvelope;
import org.apache.qpid.protonj2.engine.exceptions.ProtonException;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.jspecify.annotations.Nullable;

/** Sees each frame just before protonj2's state machine does, to make up for what that leaves undone. */
final class FrameWatch implements EngineHandler {
    private final FrameSocket socket;
    /** The links that have a session to wait for, by the client's channel and handle. */
    private final Map<Handle, ServerLink> withheld = new HashMap<>();

    private Handle attaching = new Handle(0, 0);

    FrameWatch(FrameSocket socket, EnginePipeline pipeline) {
        this.socket = socket;
        String name = pipeline.firstContext().name();
        EngineHandler stateMachine = pipeline.first();
        pipeline.removeFirst().addFirst("watch", this).addFirst(name, stateMachine);
    }

    /** Notes the link of the attach that is being handled, whose answer is not yet known. */
    void withhold(ServerLink link) {
        withheld.put(attaching, link);
    }

    /** protonj2 swallows what is thrown while it handles a frame with a payload, and would go on as if all were well. */
    @Override
    public void handleRead(EngineHandlerContext context, IncomingAMQPEnvelope frame) {
        socket.guard(() -> {
            try {
                before(frame.getBody(), frame.getChannel());
                context.fireRead(frame);
            } catch (ProtonException violation) {
                context.engine().engineFailed(violation);
            }
        });
    }

    private void before(@Nullable Performative performative, int channel) {
        if (performative instanceof Attach attach) {
            attaching = new Handle(channel, attach.getHandle());
        } else if (performative instanceof Detach detach) {
            // A detach must be answered by an attach and a detach, but protonj2 cannot attach once it has read it.
            ServerLink link = withheld.remove(new Handle(channel, detach.getHandle()));
            if (link != null) {
                link.stopWithholding();
            }
        } else if (performative instanceof End) {
            withheld.keySet().removeIf(handle -> handle.channel == channel);
        }
    }

    private record Handle(int channel, long handle) {}
}
