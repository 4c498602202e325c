package io.pocketbus.amqp.connection;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.qpid.protonj2.engine.EngineHandler;
import org.apache.qpid.protonj2.engine.EngineHandlerContext;
import org.apache.qpid.protonj2.engine.IncomingAMQPEnvelope;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.OutgoingAMQPEnvelope;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.Role;

/**
 * Lets a link that repeats the name of an open one be refused by itself. protonj2 would take the two for one link, so
 * the newcomer goes by an alias inside it.
 */
final class RepeatedLinkNames implements EngineHandler {
    /** An alias is this prefix, which no client can know, then the link's handle, a colon and its real name. */
    private static final String ALIAS = UUID.randomUUID() + "/";

    private final Map<Integer, SessionLinks> byChannel = new HashMap<>();

    static boolean isRepeat(Link<?> link) {
        return link.getName().startsWith(ALIAS);
    }

    @Override
    public void handleRead(EngineHandlerContext context, IncomingAMQPEnvelope frame) {
        Performative body = frame.getBody();
        if (body instanceof Attach attach) {
            byChannel
                    .computeIfAbsent(frame.getChannel(), unused -> new SessionLinks())
                    .add(attach);
        } else if (body instanceof Detach detach) {
            SessionLinks links = byChannel.get(frame.getChannel());
            if (links != null) {
                links.names.remove(links.byHandle.remove(detach.getHandle()));
            }
        } else if (body instanceof End) {
            byChannel.remove(frame.getChannel());
        }
        context.fireRead(frame);
    }

    @Override
    public void handleWrite(EngineHandlerContext context, OutgoingAMQPEnvelope frame) {
        if (frame.getBody() instanceof Attach attach && attach.getName().startsWith(ALIAS)) {
            attach.setName(attach.getName().substring(attach.getName().indexOf(':') + 1));
        }
        context.fireWrite(frame);
    }

    private record LinkName(Role role, String name) {}

    private static final class SessionLinks {
        final Set<LinkName> names = new HashSet<>();
        final Map<Long, LinkName> byHandle = new HashMap<>();

        void add(Attach attach) {
            LinkName name = new LinkName(attach.getRole(), attach.getName());
            if (names.add(name)) {
                byHandle.put(attach.getHandle(), name);
            } else {
                attach.setName(ALIAS + attach.getHandle() + ":" + attach.getName());
            }
        }
    }
}
