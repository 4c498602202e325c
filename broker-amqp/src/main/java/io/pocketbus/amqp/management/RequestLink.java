package io.pocketbus.amqp.management;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.links.Address;
import io.pocketbus.amqp.links.IncomingLink;
import io.pocketbus.amqp.messages.Fields;
import io.pocketbus.amqp.messages.OutgoingMessages;
import io.pocketbus.amqp.messages.Sections;
import io.pocketbus.amqp.protocol.IncomingDelivery;
import io.pocketbus.amqp.protocol.Receiver;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The link on which a client sends requests to a node. Each is settled, then answered on a {@link ReplyLink}. */
public final class RequestLink extends IncomingLink {
    private static final int MAX_TOKEN_REQUEST_BYTES = 64 * 1024;

    private final Address address;
    private final ReplyLinks replyLinks;
    private @Nullable EntityNode node;

    /** Wraps a link to {@code $cbs} or to a management node. */
    public RequestLink(ConnectionContext context, Receiver receiver, Address address, ReplyLinks replyLinks) {
        super(context, receiver);
        this.address = address;
        this.replyLinks = replyLinks;
    }

    @Override
    protected void attach() {
        // Opening the link gives nothing away; each request needs a grant.
        node = address.isTokenNode() ? null : new EntityNode(context, address.entity());
        int maxBytes = node == null ? MAX_TOKEN_REQUEST_BYTES : context.largestTransfer();
        open(maxBytes, maxBytes);
    }

    @Override
    protected void onMessage(IncomingDelivery delivery, Sections message) {
        ReplyLink replyLink = replyLinks.find(session(), address, message.replyTo());
        Request properties = new Request("The properties", message.applicationProperties(), context.reader());
        accept(delivery);
        replyLink.whenReady(message.size(), () -> answer(delivery, properties, message, replyLink));
    }

    @Override
    protected void onEnd() {
        if (node != null) {
            node.close();
        }
    }

    private void answer(IncomingDelivery delivery, Request properties, Sections message, ReplyLink replyLink) {
        context.ioThread()
                .call(
                        () -> perform(delivery, properties, message.value()),
                        reply -> replyLink.reply(OutgoingMessages.reply(
                                message.messageId(), status(reply.status(), reply.description()), reply.body())),
                        failure -> {
                            context.transactions().failWith(delivery.clientsState(), failure);
                            replyLink.reply(OutgoingMessages.reply(message.messageId(), status(failure), Map.of()));
                        });
    }

    private CompletableFuture<Reply> perform(IncomingDelivery delivery, Request properties, @Nullable Object body) {
        if (hasEnded()) {
            throw new IllegalStateException("The link closed while the request was waiting. Send it again.");
        }
        String operation = properties.text("operation");
        if (node != null) {
            context.grants().require(address.path(), EntityNode.rightFor(operation));
            return node.perform(
                    operation,
                    new Request("The body", body, context.reader()),
                    properties.optionalText("associated-link-name"),
                    transactionOf(delivery));
        }
        if (!operation.equals("put-token")) {
            throw Failure.notImplemented("$cbs knows only put-token, not '" + operation + "'.");
        }
        String token = Fields.text("The token", body);
        context.grants().put(properties.text("name"), token == null ? "" : token);
        return CompletableFuture.completedFuture(Reply.ACCEPTED);
    }

    /** The two kinds of node spell their keys differently (WIRE-4, WIRE-21). */
    private Map<String, Object> status(int code, String description) {
        Map<String, Object> status = new LinkedHashMap<>();
        status.put(node == null ? "status-code" : "statusCode", code);
        status.put(node == null ? "status-description" : "statusDescription", description);
        return status;
    }

    private Map<String, Object> status(Failure failure) {
        Map<String, Object> status = status(failure.status(), failure.description());
        status.put(node == null ? "error-condition" : "errorCondition", new AmqpSymbol(failure.condition()));
        return status;
    }
}
