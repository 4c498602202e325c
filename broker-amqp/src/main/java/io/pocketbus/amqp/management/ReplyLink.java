package io.pocketbus.amqp.management;

import io.pocketbus.amqp.context.ConnectionBudget;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.links.Address;
import io.pocketbus.amqp.links.OutgoingLink;
import io.pocketbus.amqp.protocol.Sender;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.jspecify.annotations.Nullable;

/**
 * The link on which a node answers (WIRE-5). Requests wait here until the client's credit and the socket allow a reply,
 * since a reply can be far larger than its request.
 */
public final class ReplyLink extends OutgoingLink {
    final Address node;
    final String name;
    final @Nullable String target;

    private final ReplyLinks links;
    private final Queue<Waiting> requests = new ArrayDeque<>();
    private final Queue<ByteBuffer> replies = new ArrayDeque<>();
    private int lastReplyBytes;
    private boolean pumping;
    private long lastTag;

    /** Wraps a link from {@code $cbs} or from a management node. */
    public ReplyLink(ConnectionContext context, Sender sender, Address node, ReplyLinks links) {
        super(context, sender);
        this.node = node;
        this.links = links;
        name = sender.asked().getName();
        Terminus terminus = sender.asked().getTarget();
        target = terminus instanceof Target given ? given.getAddress() : null;
    }

    @Override
    protected void attach() {
        links.add(this);
        openPreSettled();
    }

    @Override
    protected void pump() {
        // A request that is performed here comes back through reply().
        if (pumping) {
            return;
        }
        pumping = true;
        try {
            while (canSend() && !(replies.isEmpty() && requests.isEmpty())) {
                if (replies.isEmpty()) {
                    performNext();
                } else {
                    sendNext();
                }
            }
        } finally {
            pumping = false;
        }
        if (!isMidTransfer()) {
            forgetLastReply();
        }
        if (replies.isEmpty() && requests.isEmpty()) {
            finishDrain();
        }
    }

    @Override
    protected void onEnd() {
        links.remove(this);
        forgetLastReply();
        requests.forEach(request -> context.budget().release(request.bytes));
        requests.clear();
        replies.forEach(reply -> context.budget().release(reply.capacity()));
        replies.clear();
    }

    /** Performs a request of that size once its reply could be sent. */
    void whenReady(int requestBytes, Runnable perform) {
        Waiting request = new Waiting(ConnectionBudget.OVERHEAD_BYTES + requestBytes, perform);
        requests.add(request);
        context.budget().hold(request.bytes);
        pump();
    }

    void reply(ByteBuffer reply) {
        if (!hasEnded()) {
            replies.add(reply);
            context.budget().hold(reply.capacity());
            pump();
        }
    }

    private void performNext() {
        Waiting request = requests.remove();
        context.budget().release(request.bytes);
        request.perform.run();
    }

    private void sendNext() {
        forgetLastReply();
        ByteBuffer reply = replies.remove();
        lastReplyBytes = reply.capacity();
        send(ByteBuffer.allocate(Long.BYTES).putLong(++lastTag).array(), true, reply);
    }

    /** A reply stays in memory for as long as the session's window holds back part of it. */
    private void forgetLastReply() {
        context.budget().release(lastReplyBytes);
        lastReplyBytes = 0;
    }

    private record Waiting(int bytes, Runnable perform) {}
}
