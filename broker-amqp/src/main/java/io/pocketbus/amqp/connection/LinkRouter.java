package io.pocketbus.amqp.connection;

import io.pocketbus.amqp.links.Address;
import io.pocketbus.amqp.links.Client;
import io.pocketbus.amqp.links.ConsumerLink;
import io.pocketbus.amqp.links.CoordinatorLink;
import io.pocketbus.amqp.links.ProducerLink;
import io.pocketbus.amqp.links.ServerLink;
import io.pocketbus.amqp.management.ReplyLink;
import io.pocketbus.amqp.management.ReplyLinks;
import io.pocketbus.amqp.management.RequestLink;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transactions.Coordinator;

/** Chooses the kind of link that serves an attach, and ends a connection's links with their session or socket. */
final class LinkRouter {
    private final Client client;
    private final ReplyLinks replyLinks = new ReplyLinks();
    private final Connection connection;

    LinkRouter(Client client, Connection connection) {
        this.client = client;
        this.connection = connection;
    }

    void attach(Link<?> link) {
        ServerLink chosen = link instanceof Sender sender ? outgoing(sender) : incoming((Receiver) link);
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

    private ServerLink outgoing(Sender sender) {
        Source source = sender.getRemoteSource();
        Address address = Address.parse(source == null ? null : source.getAddress());
        return address.isTokenNode() || address.isManagementNode()
                ? new ReplyLink(client, sender, address, replyLinks)
                : new ConsumerLink(client, sender, address);
    }

    private ServerLink incoming(Receiver receiver) {
        Terminus terminus = receiver.getRemoteTarget();
        if (terminus instanceof Coordinator) {
            return new CoordinatorLink(client, receiver);
        }
        Address address = Address.parse(terminus instanceof Target target ? target.getAddress() : null);
        return address.isTokenNode() || address.isManagementNode()
                ? new RequestLink(client, receiver, address, replyLinks)
                : new ProducerLink(client, receiver, address);
    }
}
