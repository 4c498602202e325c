package io.pocketbus.amqp.connection;

import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.links.Address;
import io.pocketbus.amqp.links.ConsumerLink;
import io.pocketbus.amqp.links.CoordinatorLink;
import io.pocketbus.amqp.links.ProducerLink;
import io.pocketbus.amqp.links.ServerLink;
import io.pocketbus.amqp.links.TemporaryDestinationLink;
import io.pocketbus.amqp.links.UnsubscribeLink;
import io.pocketbus.amqp.management.ReplyLink;
import io.pocketbus.amqp.management.ReplyLinks;
import io.pocketbus.amqp.management.RequestLink;
import io.pocketbus.amqp.protocol.Link;
import io.pocketbus.amqp.protocol.Receiver;
import io.pocketbus.amqp.protocol.Sender;
import io.pocketbus.amqp.protocol.Session;
import io.pocketbus.core.jms.JmsConnection;
import io.pocketbus.core.jms.JmsSession;
import java.util.HashSet;
import java.util.Set;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.jspecify.annotations.Nullable;

/** Chooses the kind of link that serves an attach, and keeps a JMS client's sessions. */
final class LinkRouter {
    private final ConnectionContext context;
    private final ReplyLinks replyLinks = new ReplyLinks();
    private final Set<CoordinatorLink> coordinators = new HashSet<>();
    private @Nullable JmsConnection jms;

    LinkRouter(ConnectionContext context) {
        this.context = context;
    }

    /** Notes that the client is a JMS client, before it has begun a session. */
    void serveJms(JmsConnection opened) {
        jms = opened;
    }

    /** Each AMQP session of a JMS client is a JMS session. */
    void begin(Session session) {
        if (jms != null) {
            context.jmsSessions().put(session, jms.openSession());
        }
    }

    void attach(Link link) {
        ServerLink chosen = link instanceof Sender sender ? outgoing(sender) : incoming((Receiver) link);
        if (link.repeatsName()) {
            chosen.refuse(ServiceBusException.notAllowed(
                    "Another link on this AMQP session has the same name. Give each link a name of its own."));
            return;
        }
        // Nothing says "cross-entity" but that senders and receivers share a coordinator's AMQP session (WIRE-25).
        if (isEntityLink(chosen) && hasCoordinator(link.session())) {
            context.transactions().useCrossEntity();
        }
        chosen.start();
    }

    void end(Session session) {
        JmsSession ended = context.jmsSessions().remove(session);
        if (ended != null) {
            ended.close();
        }
    }

    void closeJms() {
        if (jms != null) {
            jms.close();
        }
    }

    private static boolean isEntityLink(@Nullable Object link) {
        return link instanceof ProducerLink || link instanceof ConsumerLink;
    }

    private static boolean hasEntityLink(Session session) {
        return session.links().stream().anyMatch(link -> isEntityLink(link.owner()));
    }

    private boolean hasCoordinator(Session session) {
        return coordinators.stream()
                .anyMatch(coordinator -> coordinator.session().equals(session));
    }

    private ServerLink outgoing(Sender sender) {
        Source source = sender.asked().getSource();
        if (jms != null && source == null) {
            return new UnsubscribeLink(context, sender, jms);
        }
        Address address = Address.parse(source == null ? null : source.getAddress());
        return address.isTokenNode() || address.isManagementNode()
                ? new ReplyLink(context, sender, address, replyLinks)
                : new ConsumerLink(context, sender, address);
    }

    private ServerLink incoming(Receiver receiver) {
        Terminus terminus = receiver.asked().getTarget();
        if (terminus instanceof Coordinator) {
            if (hasEntityLink(receiver.session())) {
                context.transactions().useCrossEntity();
            }
            return new CoordinatorLink(context, receiver, coordinators);
        }
        if (jms != null && terminus instanceof Target target && target.isDynamic()) {
            return new TemporaryDestinationLink(context, receiver, jms);
        }
        Address address = Address.parse(terminus instanceof Target target ? target.getAddress() : null);
        return address.isTokenNode() || address.isManagementNode()
                ? new RequestLink(context, receiver, address, replyLinks)
                : new ProducerLink(context, receiver, address);
    }
}
