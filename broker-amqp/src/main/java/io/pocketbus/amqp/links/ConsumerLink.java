package io.pocketbus.amqp.links;

import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.amqp.peers.Pace;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.amqp.protocol.Sender;
import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.core.hooks.RemoteClients;
import io.pocketbus.core.jms.ConsumerRequest;
import io.pocketbus.core.jms.JmsConsumer;
import io.pocketbus.core.jms.JmsSession;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.SessionLock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A client's receiver of a queue, subscription, sub-queue or session. This class opens and ends it; in between, a
 * {@link Feed} sends it messages and a {@link Settler} takes its dispositions.
 */
public final class ConsumerLink extends OutgoingLink {
    private static final Symbol ENTITY_TYPE = Symbol.valueOf("com.microsoft:entity-type");
    private static final Symbol LOCKED_UNTIL = Symbol.valueOf("com.microsoft:locked-until-utc");
    private static final Symbol TIMEOUT = Symbol.valueOf("com.microsoft:timeout");
    private static final int QUEUE_TYPE = 0;
    private static final int SUBSCRIPTION_TYPE = 2;
    /** The most that a selector takes once it is parsed. */
    private static final int BYTES_FOR_A_SELECTORS_CHARACTER = 64;

    private static final long DEFAULT_TIMEOUT_MILLIS = 60_000;

    /** How long a JMS consumer counts as busy after its link has failed, so that its container can begin to recover. */
    private static final Duration TIME_TO_NOTICE = Duration.ofMillis(300);

    private final Address address;
    private @Nullable CompletableFuture<ReceiverLink> acceptance;
    private EventLoop.@Nullable Timer acceptanceTimeout;
    private @Nullable ReceiverLink entity;
    private @Nullable Feed feed;
    private @Nullable Settler settler;
    private @Nullable JmsConsumer jmsConsumer;
    private boolean sessionLost;

    /** Wraps a link from the address. */
    public ConsumerLink(ConnectionContext context, Sender sender, Address address) {
        super(context, sender);
        this.address = address;
    }

    @Override
    protected void attach() {
        authorize();
        EntityPath path = address.entity();
        checkEntityType(path);

        ServiceBusReceiveMode mode =
                deletesOnReceipt() ? ServiceBusReceiveMode.RECEIVE_AND_DELETE : ServiceBusReceiveMode.PEEK_LOCK;
        JmsSession jms = jmsSession();
        if (jms != null) {
            attachJms(jms, mode);
            return;
        }
        ReceiverSource source = new ReceiverSource(sender.asked().getSource());
        if (source.wantsSession()) {
            awaitSession(context.broker().acceptSession(path, mode, source.sessionId()), source);
        } else {
            ReceiverLink link = context.broker().openReceiver(path, mode);
            entity = link;
            context.ioThread().call(link::attach, attached -> begin(link, source), this::fail);
        }
    }

    @Override
    protected void pump() {
        if (sessionLost) {
            finishDrain();
        } else if (feed != null) {
            feed.pump();
        }
    }

    @Override
    protected void onEnd() {
        if (acceptance != null && !acceptance.cancel(false) && !acceptance.isCompletedExceptionally()) {
            entity = acceptance.join();
        }
        stopTimeout();
        if (feed != null) {
            context.consumers().remove(feed);
            feed.stop();
        }
        if (settler != null && context.peer().leavesOnlyPrefetchUnsettled() && sender.wasEndedByClient()) {
            settler.releaseUnsettled();
        }
        if (entity != null) {
            entity.close();
        }
        if (jmsConsumer != null) {
            jmsConsumer.leave().run();
        }
        warnOfOverflow();
    }

    /** A client asks for receive-and-delete by having its messages sent settled (WIRE-9). */
    boolean deletesOnReceipt() {
        return sender.asked().getSenderSettleMode() == SenderSettleMode.SETTLED;
    }

    void authorize() {
        context.grants().require(address.path(), Right.LISTEN);
    }

    /** Detaches, because no more can be received. */
    void receiveFailed(Failure failure) {
        if (context.peer() == Peer.JMS) {
            Scheduler scheduler = context.broker().scheduler();
            var unused = scheduler.scheduleInRealTime(
                    TIME_TO_NOTICE, RemoteClients.behind(context.broker()).beginGuess(false)::end);
        }
        long graceMillis = context.peer().graceAfterSessionLock().toMillis();
        if (failure.isSessionLockLost() && graceMillis > 0) {
            sessionLost = true;
            finishDrain();
            context.ioThread().schedule(graceMillis, () -> fail(failure));
        } else {
            fail(failure);
        }
    }

    /** Java's SDKs say which kind of entity they were built for, and Azure holds them to it (WIRE-38). */
    private void checkEntityType(EntityPath path) {
        boolean isSubscription = path.subscription() != null;
        if (remoteProperty(ENTITY_TYPE) instanceof Number type
                && type.intValue() == (isSubscription ? QUEUE_TYPE : SUBSCRIPTION_TYPE)) {
            throw ServiceBusException.notAllowed(
                    isSubscription
                            ? "A receiver for a queue cannot open the subscription '" + path + "'. Give the topic's"
                                    + " name and the subscription's in place of a queue's name."
                            : "A receiver for a subscription cannot open '" + path + "', which is not one.");
        }
    }

    private void attachJms(JmsSession jms, ServiceBusReceiveMode mode) {
        Source asked = sender.asked().getSource();
        ConsumerRequest request = JmsTermini.request(sender.asked().getName(), asked, address, mode);
        addWeight((long) BYTES_FOR_A_SELECTORS_CHARACTER * request.selector().length());
        if (hasEnded()) {
            return;
        }
        JmsConsumer consumer = jms.openConsumer(request);
        jmsConsumer = consumer;
        entity = consumer.link();
        if (request.noLocal()) {
            LoggerFactory.getLogger(ConsumerLink.class)
                    .warn(
                            "A JMS consumer of '{}' asked for noLocal, which Service Bus ignores. It will get what its own"
                                    + " connection sends, unless a selector leaves that out.",
                            address.path());
        }
        context.ioThread()
                .call(
                        consumer.link()::attach,
                        attached -> {
                            open(JmsTermini.inForce(asked));
                            startFeed(consumer.link(), consumer.path());
                        },
                        this::fail);
    }

    /** The attach is withheld until there is a session, or the client's time-out has passed in real time (WIRE-20). */
    private void awaitSession(CompletableFuture<ReceiverLink> future, ReceiverSource source) {
        acceptance = future;
        if (!future.isDone()) {
            long millis = remoteProperty(TIMEOUT) instanceof Number given
                    ? Math.min(given.longValue(), Integer.MAX_VALUE)
                    : DEFAULT_TIMEOUT_MILLIS;
            acceptanceTimeout = context.ioThread().schedule(millis, () -> {
                if (future.cancel(false)) {
                    fail(Failure.of(new OperationTimeoutException(
                            "No session of '" + address.path() + "' became available within " + millis + " ms.")));
                }
            });
        }
        context.ioThread().call(() -> future, link -> begin(link, source), this::fail);
    }

    private void begin(ReceiverLink link, ReceiverSource source) {
        if (hasEnded()) {
            return;
        }
        stopTimeout();
        entity = link;
        SessionLock session = link.session();
        if (session != null) {
            long lockedUntil = DotNet.ticks(context.clock().deadlineForClient(session.lockedUntil()));
            sender.answer().setProperties(Map.of(LOCKED_UNTIL, lockedUntil));
        }
        open(source.inForce(session == null ? null : session.sessionId()));
        startFeed(link, address.entity());
    }

    private void startFeed(ReceiverLink link, EntityPath path) {
        ConsumerActivity activity = new ConsumerActivity(context, link, path);
        Pace pace = new Pace(context.peer(), context.ioThread()::millis);
        Feed started = new Feed(context, this, link, path, activity, pace);
        Settler dispositions = new Settler(context, this, link, activity);
        settler = dispositions;
        sender.onDisposition(transfer -> {
            pace.settled();
            dispositions.onDisposition(transfer);
        });
        feed = started;
        context.consumers().add(started);
        activity.expectCredit();
        started.pump();
    }

    private void stopTimeout() {
        if (acceptanceTimeout != null) {
            acceptanceTimeout.cancel();
        }
    }

    private void warnOfOverflow() {
        Detach detach = sender.clientsDetach();
        ErrorCondition error = detach == null ? null : detach.getError();
        if (error != null && context.peer().reportsOverflowWith(error.getCondition())) {
            LoggerFactory.getLogger(ConsumerLink.class)
                    .warn(
                            "A Java SDK receiver of '{}' asked for more messages than it had room for, and dropped"
                                    + " some. {} It does so on any broker: keep its prefetch count, and the count"
                                    + " of one receive, at 256 or less.",
                            address.path(),
                            deletesOnReceipt()
                                    ? "They were received and deleted, so they are lost."
                                    : "They come back when their locks expire.");
        }
    }
}
