package io.pocketbus.amqp.links;

import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.protocol.Receiver;
import io.pocketbus.core.jms.JmsConnection;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.jspecify.annotations.Nullable;

/** The link that a JMS client attaches to get a temporary queue or topic, which lasts as long as the link. */
public final class TemporaryDestinationLink extends ServerLink {
    private final Receiver receiver;
    private final JmsConnection jms;
    private @Nullable String name;

    /** Wraps a link whose target is dynamic. It is given no credit, since messages are sent on links of their own. */
    public TemporaryDestinationLink(ConnectionContext context, Receiver receiver, JmsConnection jms) {
        super(context, receiver);
        this.receiver = receiver;
        this.jms = jms;
    }

    @Override
    protected void attach() {
        Target asked = receiver.asked().getTarget();
        name = jms.createTemporary(JmsTermini.isTopic(asked.getCapabilities()));
        receiver.answer().setSource(new Source()).setTarget(asked.copy().setAddress(name));
        receiver.open();
    }

    @Override
    protected void onEnd() {
        if (name != null) {
            jms.deleteTemporary(name);
        }
    }

    @Override
    void clear() {}
}
