package io.pocketbus.amqp.links;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.messages.Sections;
import io.pocketbus.amqp.protocol.IncomingDelivery;
import io.pocketbus.amqp.protocol.Receiver;
import io.pocketbus.core.jms.JmsSession;
import java.util.HashSet;
import java.util.Set;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;

/** The link on which a client declares and discharges transactions (WIRE-24). Losing it rolls them back. */
public final class CoordinatorLink extends IncomingLink {
    private static final int MAX_REQUEST_BYTES = 4 * 1024;

    private final Set<Binary> declaredHere = new HashSet<>();
    private final Set<CoordinatorLink> siblings;

    /** Wraps a link whose target is the coordinator. It is among the connection's coordinators while it is open. */
    public CoordinatorLink(ConnectionContext context, Receiver receiver, Set<CoordinatorLink> coordinators) {
        super(context, receiver);
        siblings = coordinators;
    }

    @Override
    protected void attach() {
        siblings.add(this);
        open(MAX_REQUEST_BYTES, MAX_REQUEST_BYTES);
    }

    @Override
    protected void onMessage(IncomingDelivery delivery, Sections message) {
        // Java declares before it has shown a token. That gives nothing away: each piece of work needs a grant.
        Object request = message.value() instanceof AmqpEncoded encoded
                ? context.reader().decode(encoded)
                : null;
        if (request instanceof Declare) {
            JmsSession jms = jmsSession();
            Binary id = jms == null
                    ? context.transactions().declare()
                    : context.transactions().declare(jms);
            declaredHere.add(id);
            delivery.settle(new Declared().setTxnId(id));
        } else if (request instanceof Discharge discharge) {
            discharge(delivery, discharge);
        } else {
            throw new IllegalArgumentException("The coordinator takes only declare and discharge.");
        }
    }

    @Override
    protected void onEnd() {
        siblings.remove(this);
        declaredHere.forEach(context.transactions()::abandon);
    }

    private void discharge(IncomingDelivery delivery, Discharge discharge) {
        siblings.forEach(coordinator -> coordinator.declaredHere.remove(discharge.getTxnId()));
        context.ioThread()
                .call(
                        () -> context.transactions().discharge(discharge.getTxnId(), discharge.getFail()),
                        committedSettlements -> {
                            committedSettlements.forEach(Runnable::run);
                            context.consumers().locksMayHaveEnded();
                            accept(delivery);
                        },
                        // With the cause's own condition Qpid JMS reports a rollback; with amqp:transaction:rollback,
                        // doubt.
                        failure -> reject(delivery, failure));
    }
}
