package io.pocketbus.amqp.management;

import io.pocketbus.amqp.links.Address;
import io.pocketbus.amqp.links.Client;
import io.pocketbus.amqp.links.OutgoingLink;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.jspecify.annotations.Nullable;

/** The link on which a node answers. Replies wait here until the client gives credit (WIRE-5). */
public final class ReplyLink extends OutgoingLink {
    final Address node;
    final String name;
    final @Nullable String target;

    private final ReplyLinks links;
    private final Queue<ProtonBuffer> replies = new ArrayDeque<>();
    private long lastTag;

    /** Wraps a link from {@code $cbs} or from a management node. */
    public ReplyLink(Client client, Sender sender, Address node, ReplyLinks links) {
        super(client, sender);
        this.node = node;
        this.links = links;
        name = sender.getName();
        Terminus terminus = sender.getRemoteTarget();
        target = terminus instanceof Target given ? given.getAddress() : null;
    }

    @Override
    protected void attach() {
        links.add(this);
        openPreSettled();
    }

    @Override
    protected void pump() {
        while (canSend() && !replies.isEmpty()) {
            ProtonBuffer reply = replies.remove();
            client.hold(-reply.capacity());
            send(ByteBuffer.allocate(Long.BYTES).putLong(++lastTag).array(), true, reply);
        }
        if (replies.isEmpty()) {
            finishDrain();
        }
    }

    @Override
    protected void onEnd() {
        links.remove(this);
        replies.forEach(reply -> client.hold(-reply.capacity()));
        replies.clear();
    }

    void reply(ProtonBuffer reply) {
        if (!hasEnded()) {
            replies.add(reply);
            client.hold(reply.capacity());
            pump();
        }
    }
}
