package io.pocketbus.core.jms;

import io.pocketbus.core.engine.JmsEntities.Claim;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One JMS session. It has a connection to the engine of its own, because each transacted session has its own first
 * entity, through which its other sends pass (JMS-8).
 */
public final class JmsSession {
    private final Supplier<Connection> connector;
    private final Connection engine;
    private final Destinations destinations;
    private final JmsMode mode;

    /** Browsers take no part in transactions, so they must not fix the session's first entity. */
    private @Nullable Connection forBrowsers;

    JmsSession(Supplier<Connection> connector, Destinations destinations, JmsMode mode) {
        this.connector = connector;
        this.destinations = destinations;
        this.mode = mode;
        engine = connector.get();
        engine.abandonOnRollback();
    }

    /** Begins the session's next transaction. Rolling it back redelivers at once what it received (JMS-7). */
    public Transaction beginTransaction() {
        engine.useCrossEntityTransactions();
        return engine.beginTransaction(true);
    }

    /** Returns a link that sends to the destination. */
    public SenderLink openProducer(JmsDestination destination) {
        destinations.createIfAbsent(destination);
        return engine.openSender(destination.path());
    }

    /** Throws unless a message may ask for a delivery delay (JMS-16). */
    public void requireDeliveryDelay() {
        mode.requireJms2("delivery delay", "set the annotation x-opt-scheduled-enqueue-time");
    }

    /** Opens a consumer or browser. As on Azure, JMS 2.0 mode takes {@code noLocal} and does not apply it. */
    public JmsConsumer openConsumer(ConsumerRequest request) {
        boolean selects = !request.selector().isEmpty();
        if (request.browses()) {
            mode.requireJms2("browsers", "peek with a Service Bus SDK");
        }
        if (selects) {
            mode.requireJms2("selectors", "read a subscription that has a rule");
        }
        if (request.noLocal() && !mode.isJms2()) {
            throw JmsMode.notImplemented("Service Bus does not know which connection sent a message, so it cannot"
                    + " apply noLocal. Mark messages with a property, and give the subscription a rule on it.");
        }
        Claim claim = destinations.claim(request);
        ReceiverLink link;
        if (request.browses()) {
            link = forBrowsers().openBrowser(claim.path(), request.selector());
        } else if (selects && !Destinations.subscribes(request)) {
            link = engine.openSelectingReceiver(claim.path(), request.mode(), request.selector());
        } else {
            link = engine.openReceiver(claim.path(), request.mode());
        }
        return new JmsConsumer(claim.path(), link, claim.release());
    }

    /** Reports that the client has vanished, as {@link Connection#lose} does. */
    public void lose() {
        engine.lose();
    }

    /** Closes the session, after its links. An open transaction is rolled back. */
    public void close() {
        engine.close();
        if (forBrowsers != null) {
            forBrowsers.close();
        }
    }

    private Connection forBrowsers() {
        if (forBrowsers == null) {
            forBrowsers = connector.get();
        }
        return forBrowsers;
    }
}
