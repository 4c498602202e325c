package io.pocketbus.amqp.connection;

import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.links.Address;
import io.pocketbus.amqp.links.ConsumerLink;
import io.pocketbus.amqp.links.CoordinatorLink;
import io.pocketbus.amqp.links.ProducerLink;
import io.pocketbus.amqp.links.ServerLink;
import io.pocketbus.amqp.management.ReplyLink;
import io.pocketbus.amqp.management.ReplyLinks;
import io.pocketbus.amqp.management.RequestLink;
import java.util.HashSet;
import java.util.Set;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.jspecify.annotations.Nullable;

/** Chooses the kind of link that serves an attach, and ends a connection's links with their session or socket. */
final class LinkRouter {
    private final ConnectionContext context;
    private final ReplyLinks replyLinks = new ReplyLinks();
    private final Set<CoordinatorLink> coordinators = new HashSet<>();
    private final Connection connection;

    LinkRouter(ConnectionContext context, Connection connection) {
        this.context = context;
        this.connection = connection;
    }

    void attach(Link<?> link) {
        ServerLink chosen = link instanceof Sender sender ? outgoing(sender) : incoming((Receiver) link);
        if (RepeatedLinkNames.isRepeat(link)) {
            chosen.refuse(ServiceBusException.notAllowed(
                    "Another link on this AMQP session has the same name." + " Give each link a name of its own."));
            return;
        }
        // Nothing says "cross-entity" but that senders and receivers share a coordinator's AMQP session (WIRE-25).
        if (isEntityLink(chosen) && hasCoordinator(link.getSession())) {
            context.transactions().useCrossEntity();
        }
        chosen.start();
    }

    void discardLinksOf(Session session) {
        for (Link<?> link : session.links()) {
            if (link.getLinkedResource() instanceof ServerLink served) {
                served.discard();
            }
        }
    }

    void discardAll() {
        connection.sessions().forEach(this::discardLinksOf);
    }

    private static boolean isEntityLink(@Nullable Object link) {
        return link instanceof ProducerLink || link instanceof ConsumerLink;
    }

    private static boolean hasEntityLink(Session session) {
        return session.links().stream().anyMatch(link -> isEntityLink(link.getLinkedResource()));
    }

    private boolean hasCoordinator(Session session) {
        return coordinators.stream()
                .anyMatch(coordinator -> coordinator.session().equals(session));
    }

    private ServerLink outgoing(Sender sender) {
        Source source = sender.getRemoteSource();
        Address address = Address.parse(source == null ? null : source.getAddress());
        return address.isTokenNode() || address.isManagementNode()
                ? new ReplyLink(context, sender, address, replyLinks)
                : new ConsumerLink(context, sender, address);
    }

    private ServerLink incoming(Receiver receiver) {
        Terminus terminus = receiver.getRemoteTarget();
        if (terminus instanceof Coordinator) {
            if (hasEntityLink(receiver.getSession())) {
                context.transactions().useCrossEntity();
            }
            return new CoordinatorLink(context, receiver, coordinators);
        }
        Address address = Address.parse(terminus instanceof Target target ? target.getAddress() : null);
        return address.isTokenNode() || address.isManagementNode()
                ? new RequestLink(context, receiver, address, replyLinks)
                : new ProducerLink(context, receiver, address);
    }
}
