package io.pocketbus.amqp.links;

import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.protocol.Sender;
import io.pocketbus.core.jms.JmsConnection;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.transport.Detach;

/** A JMS client's {@code unsubscribe}: it attaches with no source, is told the subscription's, and closes the link. */
public final class UnsubscribeLink extends ServerLink {
    private final Sender sender;
    private final JmsConnection jms;
    private final String name;
    private final boolean global;

    /** Wraps a link that has no source. */
    public UnsubscribeLink(ConnectionContext context, Sender sender, JmsConnection jms) {
        super(context, sender);
        this.sender = sender;
        this.jms = jms;
        name = JmsTermini.subscriptionName(sender.asked().getName());
        global = JmsTermini.has(sender.asked().getDesiredCapabilities(), "global");
    }

    /** Qpid takes no notice of an error in the answer to its detach, so all that can be refused is refused here. */
    @Override
    protected void attach() {
        open(new Source()
                .setAddress(jms.topicToUnsubscribeFrom(name, global))
                .setDurable(TerminusDurability.UNSETTLED_STATE));
    }

    @Override
    protected void onEnd() {
        Detach detach = sender.clientsDetach();
        if (sender.isOpen() && detach != null && detach.getClosed()) {
            try {
                jms.unsubscribe(name, global);
            } catch (RuntimeException e) {
                sender.detach(errorOf(Failure.of(e)));
            }
        }
    }

    @Override
    void clear() {}
}
