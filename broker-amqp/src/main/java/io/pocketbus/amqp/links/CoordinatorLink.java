package io.pocketbus.amqp.links;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.amqp.messages.Sections;
import org.apache.qpid.protonj2.engine.IncomingDelivery;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;

/** The link on which a client declares and discharges transactions (WIRE-24). Losing it rolls them back. */
public final class CoordinatorLink extends IncomingLink {
    private static final int MAX_REQUEST_BYTES = 4 * 1024;

    /** Wraps a link whose target is the coordinator. */
    public CoordinatorLink(Client client, Receiver receiver) {
        super(client, receiver);
    }

    @Override
    protected void attach() {
        open(MAX_REQUEST_BYTES, MAX_REQUEST_BYTES);
    }

    @Override
    protected void onMessage(IncomingDelivery delivery, Sections message) {
        // Java declares before it has shown a token. That gives nothing away: each piece of work needs a grant.
        Object request =
                message.value() instanceof AmqpEncoded encoded ? client.reader().decode(encoded) : null;
        if (request instanceof Declare) {
            settle(delivery, new Declared().setTxnId(client.transactions().declare(this)));
        } else if (request instanceof Discharge discharge) {
            client.call(
                    () -> client.transactions().discharge(discharge.getTxnId(), discharge.getFail()),
                    done -> {
                        client.locksMayHaveEnded();
                        accept(delivery);
                    },
                    failure -> reject(delivery, failure));
        } else {
            throw new IllegalArgumentException("The coordinator takes only declare and discharge.");
        }
    }

    @Override
    protected void onEnd() {
        client.transactions().rollBackAllOf(this);
    }

    /** WIRE-25: nothing says "cross-entity" but that the client's other links share the coordinator's session. */
    boolean isCrossEntity() {
        return session().links().size() > 1;
    }
}
