package io.pocketbus.amqp.links;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.hooks.RemoteClients;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the namespace busy while a remote consumer seems to be, so that virtual time and tests wait for it: while it
 * holds a lock, and in the gap before it asks for more. That is only a guess, so the wait is bounded.
 */
final class ConsumerActivity {
    /** Locks also end unannounced: they expire, or are settled through another link. */
    private static final long LOCK_CHECK_MILLIS = 25;
    /** How long the next credit is waited for. A receiver that is called by hand never sends it. */
    private static final long SHORT_GAP_MILLIS = 100;
    /** The same when there are messages for it. A link that lets this pass is not given it again until it asks. */
    private static final long LONG_GAP_MILLIS = 1_000;

    private final ConnectionContext context;
    private final ReceiverLink entity;
    private final EntityPath path;
    /** Oldest first. A hand-over is one activity, so virtual time waits once for messages that a test holds. */
    private final Map<UUID, HandOver> held = new LinkedHashMap<>();

    private Scheduler.@Nullable Activity gap;
    private long gapStart;
    private boolean polls;
    private EventLoop.@Nullable Timer check;

    /** A JMS consumer that polls has no credit between its polls, however long it is kept from the next. */
    private final Scheduler.@Nullable Cancellable jmsProbe;

    private final AtomicBoolean overdue = new AtomicBoolean();
    private boolean hasCredit;
    private boolean stopped;

    ConsumerActivity(ConnectionContext context, ReceiverLink entity, EntityPath path) {
        this.context = context;
        this.entity = entity;
        this.path = path;
        jmsProbe = context.peer() == Peer.JMS
                ? Hooks.behind(context.broker()).idleness().addProbe(this::findsQuiet)
                : null;
    }

    void handedOver(List<Delivery> deliveries) {
        if (deliveries.get(0).lockToken() == null) {
            // Nothing tells when a deleted message has been handled, so it gets the time of a gap.
            expectCredit();
            return;
        }
        HandOver handOver = new HandOver(beginGuess(), deliveries.size());
        for (Delivery delivery : deliveries) {
            held.put(delivery.lockToken(), handOver);
        }
        creditArrived();
        hasCredit = false;
        planCheck();
    }

    void finished(@Nullable UUID token) {
        HandOver handOver = held.remove(token);
        if (handOver != null && --handOver.unfinished == 0) {
            if (jmsProbe != null && !hasCredit && held.isEmpty()) {
                // A transacted session asks again only after its commit or rollback, which is what ended the lock.
                expectCredit();
            }
            handOver.activity.end();
        }
    }

    /** Notes that the client has given up a receive which found nothing. */
    void drained() {
        hasCredit = false;
        if (jmsProbe != null) {
            expectCredit();
        }
    }

    /** Starts a gap: the client has no credit, and may be about to give some. */
    void expectCredit() {
        if (stopped) {
            return;
        }
        overdue.set(false);
        Scheduler.Activity next = beginGuess();
        endGap();
        gap = next;
        gapStart = context.ioThread().millis();
        planCheck();
    }

    void creditArrived() {
        polls &= gap == null;
        hasCredit = true;
        overdue.set(false);
        endGap();
    }

    /** The oldest lock that still holds keeps the consumer busy, so there is no need to look past it. */
    void forgetEndedLocks() {
        while (!held.isEmpty()) {
            UUID oldest = held.keySet().iterator().next();
            if (isLocked(oldest)) {
                return;
            }
            finished(oldest);
        }
    }

    void stop() {
        stopped = true;
        if (jmsProbe != null) {
            jmsProbe.cancel();
        }
        held.values().forEach(handOver -> handOver.activity.end());
        held.clear();
        endGap();
        if (check != null) {
            check.cancel();
        }
    }

    private Scheduler.Activity beginGuess() {
        return RemoteClients.behind(context.broker()).beginGuess(context.peer() == Peer.JAVA_SDK);
    }

    private void planCheck() {
        if (check == null && (gap != null || !held.isEmpty())) {
            check = context.ioThread().schedule(LOCK_CHECK_MILLIS, this::check);
        }
    }

    private void check() {
        check = null;
        forgetEndedLocks();
        long waited = context.ioThread().millis() - gapStart;
        if (gap != null && waited >= SHORT_GAP_MILLIS) {
            polls |= waited >= LONG_GAP_MILLIS;
            if (polls || !hasMessages(held.size())) {
                overdue.set(!polls && held.isEmpty());
                endGap();
            }
        }
        planCheck();
    }

    /** Starts another gap if messages have come for a consumer whose last gap passed without any. Any thread may ask. */
    private boolean findsQuiet() {
        if (!overdue.get() || !hasMessages(0) || !overdue.getAndSet(false)) {
            return true;
        }
        context.ioThread().whenDone(CompletableFuture.allOf(), () -> {
            if (!hasCredit) {
                expectCredit();
            }
        });
        return false;
    }

    private void endGap() {
        if (gap != null) {
            gap.end();
            gap = null;
        }
    }

    private boolean isLocked(UUID token) {
        try {
            entity.findLocked(token);
            return true;
        } catch (ServiceBusException | IllegalStateException ended) {
            return false;
        }
    }

    /** The count of active messages includes those that are locked. */
    private boolean hasMessages(int heldHere) {
        Administration administration = context.broker().administration();
        String subscription = path.subscription();
        try {
            if (subscription == null) {
                QueueRuntimeProperties queue = administration.getQueueRuntimeProperties(path.name());
                return heldHere
                        < countHere(
                                queue.activeMessageCount(),
                                queue.deadLetterMessageCount(),
                                queue.transferDeadLetterMessageCount());
            }
            SubscriptionRuntimeProperties counts =
                    administration.getSubscriptionRuntimeProperties(path.name(), subscription);
            return heldHere
                    < countHere(
                            counts.activeMessageCount(),
                            counts.deadLetterMessageCount(),
                            counts.transferDeadLetterMessageCount());
        } catch (ServiceBusException | IllegalStateException gone) {
            return false;
        }
    }

    private long countHere(long active, long deadLetters, long transferDeadLetters) {
        ServiceBusSubQueue subQueue = path.subQueue();
        return subQueue == null
                ? active
                : subQueue == ServiceBusSubQueue.DEAD_LETTER ? deadLetters : transferDeadLetters;
    }

    private static final class HandOver {
        final Scheduler.Activity activity;
        int unfinished;

        HandOver(Scheduler.Activity activity, int unfinished) {
            this.activity = activity;
            this.unfinished = unfinished;
        }
    }
}
