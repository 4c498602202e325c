package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.Partitions;
import io.pocketbus.core.delivery.SharedContent;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.journal.ForwardingHistory;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.policy.MessageLimits;
import io.pocketbus.core.rules.Copy;
import io.pocketbus.core.rules.RuleIndex;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves dead letters back to their queue or subscription, as new messages (DLQ-14). They pass neither duplicate
 * detection, which would drop them, nor the topic, which would copy them to its other subscriptions again. One that
 * would only be dead-lettered again stays as it is.
 */
public final class Resubmission {
    private final Context context;
    private final Forwarder forwarder;
    private final Entity entity;
    private final MessageStore deadLetters;

    /** Prepares to resubmit from one of an entity's two dead-letter queues. */
    public Resubmission(Router router, EntityPath deadLetterQueue) {
        forwarder = router.forwarder();
        entity = router.entities().entity(deadLetterQueue);
        deadLetters = router.entities().store(deadLetterQueue);
        context = entity.context();
    }

    /** Moves those that are still there and not locked, and returns how many. If an edit is refused, none moves. */
    public long run(List<Edited> chosen) {
        long growth = 0;
        long weightGained = 0;
        for (Edited edited : chosen) {
            if (!edited.isUnchanged()) {
                checkEdit(edited.message());
                growth += edited.message().sizeInBytes()
                        - edited.deadLetter().message().sizeInBytes();
                weightGained += Weights.ofContent(edited.message())
                        - Weights.ofContent(edited.deadLetter().message());
            }
        }
        if (growth > 0) {
            Admission.checkQuota(entity.root(), 0, growth);
        }
        context.requireMemory(weightGained);
        long moved = 0;
        for (Edited edited : chosen) {
            moved += resubmit(edited) ? 1 : 0;
        }
        return moved;
    }

    private void checkEdit(ServiceBusMessage message) {
        Admission.checkContent(entity.root(), List.of(Delivery.withoutDeadLetterData(message)));
        if (entity.root().scheduled().isForLater(message)) {
            throw new IllegalArgumentException("A resubmitted message is available at once, so its scheduledEnqueueTime"
                    + " cannot be " + message.scheduledEnqueueTime() + ". Resubmit it when that time has come.");
        }
    }

    private boolean resubmit(Edited edited) {
        StoredMessage dead = edited.deadLetter();
        if (dead.state().isLocked() || !dead.equals(deadLetters.messages().get(dead.sequenceNumber()))) {
            return false;
        }
        ServiceBusMessage message = Delivery.withoutDeadLetterData(edited.message());
        String target = dead.history().undeliveredTo();
        if (target != null) {
            return sendViaAgain(dead, message, target);
        }
        List<ServiceBusMessage> copies = afterFailedRules(dead, message);
        if (copies.isEmpty() || !copies.stream().allMatch(this::wouldBeTaken)) {
            return false;
        }
        Lifecycle.takeOut(deadLetters, dead);
        for (ServiceBusMessage copy : copies) {
            enqueue(dead, copy, edited.isUnchanged() ? dead.shared() : null);
        }
        return true;
    }

    private boolean sendViaAgain(StoredMessage dead, ServiceBusMessage message, String target) {
        if (forwarder.obstacle(target, message, 0) != null) {
            return false;
        }
        Lifecycle.takeOut(deadLetters, dead);
        context.events().emit(Kind.RESUBMITTED, entity, dead, EventDetails.to(target));
        forwarder.sendVia(entity, target, message, Router.NO_NUMBER);
        return true;
    }

    private boolean wouldBeTaken(ServiceBusMessage message) {
        ReceivableOptions options = deadLetters.subQueues().options();
        return (message.sessionId() != null || !options.requiresSession())
                && MessageLimits.oversizedProperties(message) == null
                && Admission.isWithinCount(entity.root(), 1)
                && (options.forwardTo() == null || forwarder.obstacle(options.forwardTo(), message, 0) == null);
    }

    private void enqueue(StoredMessage dead, ServiceBusMessage message, @Nullable SharedContent shared) {
        SubQueues subQueues = deadLetters.subQueues();
        long number = subQueues.partitions().nextNumber(partitionOf(dead, message));
        Duration timeToLive = entity.timeToLive(message, entity.root().timeToLive(message, message.timeToLive()));
        StoredMessage fresh =
                new StoredMessage(message, number, number, context.now(), timeToLive, ForwardingHistory.DIRECT, shared);
        context.events().emit(Kind.RESUBMITTED, entity, fresh);
        Lifecycle.enqueue(subQueues, fresh);
        // At once, so that the next dead letter is judged by the room that this one has left.
        forwarder.forwardAvailable(subQueues.main());
    }

    /** An edit may have given the message a key, which decides its partition (PAR-3). */
    private int partitionOf(StoredMessage dead, ServiceBusMessage message) {
        String key = entity.root().partitionKey(message);
        return key == null
                ? Partitions.of(dead.sequenceNumber())
                : entity.root().partitions().choose(key);
    }

    /**
     * No rule has accepted a message on which its rule failed, so that rule is run again; if it has been deleted, those
     * that were created since are run in its place. Returns what they make of it.
     */
    private List<ServiceBusMessage> afterFailedRules(StoredMessage dead, ServiceBusMessage message) {
        String name = dead.history().failedRule();
        if (name == null || !(entity instanceof Subscription subscription)) {
            return List.of(message);
        }
        Rule failed = subscription.findRule(name);
        RuleIndex<Subscription> rules = new RuleIndex<>();
        for (Rule rule : failed == null ? subscription.rules() : List.of(failed)) {
            if (failed != null || context.nanosAt(rule.properties().createdAt()) >= dead.enqueuedAt()) {
                rules.add(subscription, rule.compiled());
            }
        }
        Publication publication = new Publication(
                message,
                dead.enqueuedSequenceNumber(),
                context.clock().timeline(),
                dead.enqueuedAt(),
                dead.timeToLive(),
                null);
        return rules.copiesOf(publication).stream()
                .filter(copy -> !copy.failed())
                .map(Copy::message)
                .toList();
    }

    /**
     * A dead letter, and what is to be enqueued in its place.
     *
     * @param message the dead letter's own message object, if it has not been edited
     */
    public record Edited(StoredMessage deadLetter, ServiceBusMessage message) {
        @SuppressWarnings("ReferenceEquality")
        boolean isUnchanged() {
            return message == deadLetter.message();
        }
    }
}
