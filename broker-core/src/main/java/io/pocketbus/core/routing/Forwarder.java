package io.pocketbus.core.routing;

import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.journal.ForwardingHistory;
import io.pocketbus.core.policy.DeadLetterReason;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.Statuses;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.core.runtime.Timer;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves messages on from the sub-queues that forward (FWD-1). A message first arrives in its source like any other, and
 * is moved by a timer that fires before the operation ends, so a chain of forwards never recurses.
 */
public final class Forwarder implements SubQueues.Forwarding, Timer.Task {
    private static final int MAX_HOPS = 4;

    /** A message that was dead-lettered for its hops can still be forwarded as a dead letter, but not for ever. */
    private static final int MAX_DEAD_LETTER_HOPS = 2 * MAX_HOPS;

    private final Context context;
    private final Entities entities;
    private final Router router;
    private final Timer timer;
    private final Set<MessageStore> pending = new LinkedHashSet<>();

    /** Dead-letter queues whose destination cannot take them now. Their messages wait (FWD-11). */
    private final Set<MessageStore> stalled = new LinkedHashSet<>();

    Forwarder(Context context, Entities entities, Router router) {
        this.context = context;
        this.entities = entities;
        this.router = router;
        timer = new Timer(context.timers(), this);
    }

    @Override
    public void forwardFrom(MessageStore source) {
        if (pending.isEmpty()) {
            timer.fireNext();
        }
        pending.add(source);
    }

    @Override
    public void retryStalled() {
        for (MessageStore source : stalled) {
            forwardFrom(source);
        }
        stalled.clear();
    }

    /** Sends a transaction's message through the via entity (TXN-7), which keeps it if the transfer fails (TXN-8). */
    public void sendVia(Entity via, String target, ServiceBusMessage message, long givenNumber) {
        Refusal refusal = refusal(target, message, 0, MAX_HOPS);
        if (refusal == null) {
            router.accept(
                    entities.destination(target), message, givenNumber, ForwardingHistory.sentVia(via.path()), null);
        } else {
            SubQueues keeper = Objects.requireNonNull(via.subQueues());
            long number = keeper.partitions().nextNumber(0);
            StoredMessage stored = via.root().record(message, number, ForwardingHistory.undelivered(target), null);
            Lifecycle.deadLetter(keeper.main(), keeper.transferDeadLetters(), stored, refusal.reason());
        }
    }

    @Override
    public void onTimer() {
        while (!pending.isEmpty()) {
            MessageStore source = pending.iterator().next();
            pending.remove(source);
            forwardAvailable(source);
        }
        timer.cancel();
    }

    /** Returns why a message that has made so many hops would be dead-lettered rather than forwarded, if it would. */
    public @Nullable DeadLetterReason obstacle(String target, ServiceBusMessage message, int hops) {
        Refusal refusal = refusal(target, message, hops, MAX_HOPS);
        return refusal == null ? null : refusal.reason();
    }

    /** Moves on all that a sub-queue has available, as far as it can. */
    void forwardAvailable(MessageStore source) {
        String target = source.forwardsTo();
        if (target == null
                || Statuses.is(EntityStatus.RECEIVE_DISABLED, source.subQueues().status())) {
            return;
        }
        source.applyExpiry();
        StoredMessage next = source.nextAvailable();
        while (next != null && forward(source, next, target)) {
            next = source.nextAvailable();
        }
    }

    /** Moves the message to the target or to a dead-letter queue, or returns false and leaves it. */
    private boolean forward(MessageStore source, StoredMessage stored, String target) {
        boolean isDeadLetter = source.isDeadLetterQueue();
        ForwardingHistory history = stored.history();
        Refusal refusal =
                refusal(target, stored.message(), history.hops(), isDeadLetter ? MAX_DEAD_LETTER_HOPS : MAX_HOPS);
        if (isDeadLetter && refusal != null && refusal.cause() == Cause.DESTINATION) {
            stall(source, target);
            return false;
        }
        if (refusal != null) {
            deadLetter(source, stored, refusal);
            return true;
        }
        Destination destination = entities.destination(target);
        Lifecycle.remove(source, stored, Kind.FORWARDED, EventDetails.to(destination.name()));
        ForwardingHistory onward = isDeadLetter
                ? history.forwardedAsDeadLetter(
                        source.path(), source.subQueues().owner().path())
                : history.forwardedFrom(source.path(), stored.timeToLive());
        // The destination numbers, filters and deduplicates it like any other message (FWD-9).
        router.accept(destination, stored.message(), Router.NO_NUMBER, onward, stored.shared());
        return true;
    }

    /**
     * A message that cannot be forwarded stays with its source, in the dead-letter queue that the dialect chooses
     * (FWD-7). One that lacks a session id goes to the ordinary one (FWD-8), and a dead letter to the transfer one.
     */
    private void deadLetter(MessageStore source, StoredMessage stored, Refusal refusal) {
        SubQueues subQueues = source.subQueues();
        boolean dialectDecides = !source.isDeadLetterQueue() && refusal.cause() != Cause.SESSION_ID;
        boolean transfer =
                dialectDecides ? context.dialect().failedForwardsAreTransferDeadLetters() : source.isDeadLetterQueue();
        Lifecycle.deadLetter(
                source, transfer ? subQueues.transferDeadLetters() : subQueues.deadLetters(), stored, refusal.reason());
        if (dialectDecides) {
            context.noteDialectCase(Dialect.Case.FAILED_FORWARD, subQueues.owner(), stored.message());
        }
    }

    /** Leaves the dead letters where they are, until an entity changes or the destination frees something (FWD-11). */
    private void stall(MessageStore source, String target) {
        stalled.add(source);
        Destination destination = entities.find(target);
        if (destination != null) {
            destination.usage().whenFreed(this::retryStalled);
        }
    }

    /** A message is dead-lettered where it would start a fifth hop (FWD-6). */
    private @Nullable Refusal refusal(String target, ServiceBusMessage message, int hops, int maxHops) {
        if (hops >= maxHops) {
            return new Refusal(context.dialect().reasons().tooManyHops(), Cause.MESSAGE);
        }
        Destination destination = entities.find(target);
        try {
            if (destination == null) {
                throw Names.deleted(target);
            }
            Admission.checkTransfer(destination, message);
        } catch (MessagingEntityNotFoundException
                | MessagingEntityDisabledException
                | ServiceBusQuotaExceededException e) {
            return new Refusal(reasonFor(e), Cause.DESTINATION);
        } catch (ServiceBusException e) {
            return new Refusal(reasonFor(e), Cause.MESSAGE);
        }
        return destination.requiresSession() && message.sessionId() == null
                ? new Refusal(context.dialect().reasons().forwardedWithoutSessionId(), Cause.SESSION_ID)
                : null;
    }

    /** No source gives Azure's words for these, so the reason names what a sender would have been told. */
    private static DeadLetterReason reasonFor(ServiceBusException refusal) {
        return new DeadLetterReason(refusal.getClass().getSimpleName(), refusal.getMessage());
    }

    /** What stands in the way of a forward, which decides what becomes of the message. */
    private enum Cause {
        /** It is missing, disabled or full, which may pass. */
        DESTINATION,
        /** It is too large, or has made too many hops. */
        MESSAGE,
        /** The destination requires sessions, and the message has no session id. */
        SESSION_ID
    }

    private record Refusal(DeadLetterReason reason, Cause cause) {}
}
