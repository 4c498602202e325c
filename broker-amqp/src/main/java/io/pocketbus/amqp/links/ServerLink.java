package io.pocketbus.amqp.links;

import io.pocketbus.amqp.context.ConnectionBudget;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.protocol.Link;
import io.pocketbus.amqp.protocol.Session;
import io.pocketbus.core.jms.JmsSession;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** The endpoint's side of a link, from the client's attach to the end of either side. */
public abstract class ServerLink implements Link.Owner {
    /** The connection that the link belongs to. */
    protected final ConnectionContext context;

    private final Link link;
    private final @Nullable JmsSession jmsSession;
    private long weight;
    private boolean ended;

    ServerLink(ConnectionContext context, Link link) {
        this.context = context;
        this.link = link;
        jmsSession = context.jmsSessions().get(link.session());
        weight = (long) ConnectionBudget.OVERHEAD_BYTES + context.frame().length;
    }

    /** Takes up the client's attach. The link opens or is refused, now or once the broker has answered. */
    public final void start() {
        adopt();
        try {
            if (!ended) {
                attach();
            }
        } catch (RuntimeException e) {
            fail(Failure.of(e));
        }
    }

    /** Refuses the client's attach without looking at it. */
    public final void refuse(RuntimeException reason) {
        adopt();
        fail(Failure.of(reason));
    }

    @Override
    public final void onGone() {
        end();
        context.budget().release(weight);
    }

    /** Counts more memory as the client's for as long as the link exists. This may close the socket. */
    final void addWeight(long bytes) {
        weight += bytes;
        context.budget().hold(bytes);
    }

    /** Checks the attach and calls {@link #open}, or throws to refuse it. */
    protected abstract void attach();

    /** Frees what the link holds in the broker. Called once. */
    protected void onEnd() {}

    /** Tells whether the link has ended, after which nothing may be sent on it. */
    protected final boolean hasEnded() {
        return ended;
    }

    /** Returns the AMQP session that the link is on. */
    public final Session session() {
        return link.session();
    }

    /** Returns the JMS session that the link is on, if its client is a JMS client. */
    final @Nullable JmsSession jmsSession() {
        return jmsSession;
    }

    /** Answers the attach. The client's addresses go back as they came, since Python compares them (WIRE-6). */
    final void open(@Nullable Source source) {
        Terminus target = link.asked().getTarget();
        link.answer()
                .setSource(source != null ? source : new Source())
                .setTarget(target != null ? target : new Target());
        link.open();
    }

    /** Detaches with the error. A link that is not yet open is first attached with no source or target (WIRE-7). */
    final void fail(Failure failure) {
        if (!ended) {
            end();
            link.detach(errorOf(failure));
        }
    }

    static ErrorCondition errorOf(Failure failure) {
        return new ErrorCondition(failure.condition(), failure.description());
    }

    final @Nullable Object remoteProperty(Symbol name) {
        Map<Symbol, Object> properties = link.asked().getProperties();
        return properties == null ? null : properties.get(name);
    }

    /** Frees what a kind of link holds in this process. */
    abstract void clear();

    private void adopt() {
        link.owner(this);
        context.budget().hold(weight);
    }

    private void end() {
        if (!ended) {
            ended = true;
            clear();
            onEnd();
        }
    }
}
