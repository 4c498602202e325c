package io.pocketbus.amqp.links;

import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.amqp.messages.Fields;
import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** A client's receiver of a queue, subscription, sub-queue or session, up to the point where it is open. */
public final class ConsumerLink extends OutgoingLink {
    private static final Symbol SESSION_FILTER = Symbol.valueOf("com.microsoft:session-filter");
    private static final Symbol LOCKED_UNTIL = Symbol.valueOf("com.microsoft:locked-until-utc");
    private static final Symbol TIMEOUT = Symbol.valueOf("com.microsoft:timeout");
    private static final long DEFAULT_TIMEOUT_MILLIS = 60_000;

    private final Address address;
    private @Nullable CompletableFuture<ReceiverLink> acceptance;
    private EventLoop.@Nullable Timer acceptanceTimeout;
    private @Nullable ReceiverLink entity;
    private @Nullable Feed feed;

    /** Wraps a link from the address. */
    public ConsumerLink(Client client, Sender sender, Address address) {
        super(client, sender);
        this.address = address;
    }

    @Override
    protected void attach() {
        authorize();
        EntityPath path = address.entity();
        ServiceBusReceiveMode mode =
                deletesOnReceipt() ? ServiceBusReceiveMode.RECEIVE_AND_DELETE : ServiceBusReceiveMode.PEEK_LOCK;
        Map<Symbol, Object> filter = sender.getRemoteSource().getFilter();
        // WIRE-19: the key with a null value asks for the next available session.
        if (filter != null && filter.containsKey(SESSION_FILTER)) {
            Object id = filter.get(SESSION_FILTER);
            Object bareId = id instanceof DescribedType described ? described.getDescribed() : id;
            awaitSession(client.broker().acceptSession(path, mode, Fields.text("The session filter", bareId)));
        } else {
            ReceiverLink link = client.broker().openReceiver(path, mode);
            entity = link;
            client.call(link::attach, attached -> begin(link), this::fail);
        }
    }

    @Override
    protected void pump() {
        if (feed != null) {
            feed.pump();
        }
    }

    @Override
    protected void onEnd() {
        client.consumers.remove(this);
        if (acceptance != null && !acceptance.cancel(false) && !acceptance.isCompletedExceptionally()) {
            entity = acceptance.join();
        }
        stopTimeout();
        stopFeed();
        if (entity != null) {
            entity.close();
        }
    }

    /** WIRE-9 */
    boolean deletesOnReceipt() {
        return sender.getRemoteSenderSettleMode() == SenderSettleMode.SETTLED;
    }

    void authorize() {
        client.grants().require(address.path());
    }

    @Nullable
    ReceiverLink linkToSession(EntityPath path, String sessionId) {
        SessionLock session = entity == null ? null : entity.session();
        return session != null
                        && session.sessionId().equals(sessionId)
                        && address.path().equalsIgnoreCase(path.toString())
                ? entity
                : null;
    }

    void stopFeed() {
        if (feed != null) {
            feed.stop();
        }
    }

    void forgetEndedLocks() {
        if (feed != null) {
            feed.forgetEndedLocks();
        }
    }

    /** WIRE-20: the attach is withheld until there is a session, or the client's time-out has passed in real time. */
    private void awaitSession(CompletableFuture<ReceiverLink> future) {
        acceptance = future;
        if (!future.isDone()) {
            long millis = remoteProperty(TIMEOUT) instanceof Number given
                    ? Math.min(given.longValue(), Integer.MAX_VALUE)
                    : DEFAULT_TIMEOUT_MILLIS;
            acceptanceTimeout = client.schedule(millis, () -> {
                if (future.cancel(false)) {
                    fail(Failure.of(new OperationTimeoutException(
                            "No session of '" + address.path() + "' became available within " + millis + " ms.")));
                }
            });
        }
        client.call(() -> future, this::begin, this::fail);
    }

    private void begin(ReceiverLink link) {
        if (hasEnded()) {
            return;
        }
        stopTimeout();
        entity = link;
        Source source = sender.getRemoteSource();
        SessionLock session = link.session();
        if (session != null) {
            source.setFilter(Map.of(SESSION_FILTER, session.sessionId()));
            sender.setProperties(Map.of(LOCKED_UNTIL, DotNet.ticks(client.onRealClock(session.lockedUntil()))));
        }
        open(source);
        client.consumers.add(this);
        ConsumerActivity activity = new ConsumerActivity(client, link, address.entity());
        Pace pace = new Pace(client.socket.loop(), sender);
        Feed started = new Feed(client, this, link, activity, pace);
        Settler settler = new Settler(client, this, link, activity);
        sender.deliveryStateUpdatedHandler(transfer -> {
            pace.settled();
            settler.onDisposition(transfer);
        });
        feed = started;
        activity.expectCredit();
        started.pump();
    }

    private void stopTimeout() {
        if (acceptanceTimeout != null) {
            acceptanceTimeout.cancel();
        }
    }
}
