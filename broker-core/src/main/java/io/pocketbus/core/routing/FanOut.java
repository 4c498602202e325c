package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.Partitions;
import io.pocketbus.core.delivery.SharedContent;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.entity.Roster;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.journal.ForwardingHistory;
import io.pocketbus.core.policy.DeadLetterReason;
import io.pocketbus.core.policy.MessageLimits;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.rules.Copies;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.core.runtime.Events;
import java.time.Duration;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One message's way from a topic into the subscriptions that its rules select (SND-2). */
final class FanOut implements Copies<Subscription> {
    private final Topic topic;
    private final Context context;
    private final StoredMessage original;
    private final SharedContent shared;

    /** Places in the topic's roster. Kept only for listeners, who are told of the subscriptions that are not in it. */
    private final @Nullable BitSet reached;

    private boolean copied;

    FanOut(Topic topic, StoredMessage original) {
        this.topic = topic;
        this.original = original;
        context = topic.context();
        shared = topic.beginFanOut(original);
        reached = context.events().isListening() ? new BitSet() : null;
    }

    void run() {
        Events events = context.events();
        Publication publication = Publication.of(original, context.clock().timeline());
        if (reached == null) {
            topic.rules().route(publication, this);
        } else {
            Roster roster = topic.roster();
            topic.rules().route(publication, this);
            int missed = roster.members().size() - reached.cardinality();
            if (missed > 0) {
                events.report(new Misses(events.takeNumbers(missed), publication, context.now(), roster, reached));
            }
        }
        if (!copied) {
            events.emit(Kind.UNROUTED, topic, original);
        }
    }

    /** A copy whose properties an action has grown past their limit is dead-lettered (DLQ-12). */
    @Override
    @SuppressWarnings("ReferenceEquality") // Only an action makes another message object.
    public void deliver(Subscription subscription, ServiceBusMessage copy, CompiledRule rule) {
        note(subscription);
        StoredMessage stored = record(subscription, copy, original.history());
        context.events().emit(Kind.COPIED, subscription, stored, EventDetails.byRule(rule.name()));
        if (copy != original.message() && MessageLimits.oversizedProperties(copy) != null) {
            Lifecycle.deadLetter(
                    subscription.subQueues().main(),
                    stored,
                    context.dialect().reasons().headerTooLarge());
        } else {
            Lifecycle.enqueue(subscription.subQueues(), stored);
        }
    }

    /** A failing rule costs only its own copy, which is dead-lettered or dropped (RUL-10). */
    @Override
    public void fail(
            Subscription subscription, ServiceBusMessage copy, CompiledRule rule, String reason, String description) {
        note(subscription);
        boolean kept = subscription.keepsFailedCopies();
        String fate = kept ? "" : " (the copy is dropped, since deadLetteringOnFilterEvaluationExceptions is off)";
        context.events()
                .emit(
                        Kind.RULE_FAILED,
                        subscription,
                        copy,
                        EventDetails.failedRule(rule.name(), reason, description + fate));
        if (subscription.leavesFilterExceptionsToTheDialect()) {
            context.noteDialectCase(Dialect.Case.FILTER_EXCEPTION, subscription, copy);
        }
        if (kept) {
            StoredMessage stored = record(subscription, copy, original.history().failedOn(rule.name()));
            Lifecycle.deadLetter(subscription.subQueues().main(), stored, new DeadLetterReason(reason, description));
        } else {
            context.warnings()
                    .warn(
                            subscription.path(),
                            () -> "The rule '" + rule.name() + "' of '" + subscription.path() + "' failed on message '"
                                    + copy.messageId() + "': " + description + fate + ".");
        }
    }

    private void note(Subscription subscription) {
        if (reached != null) {
            reached.set(subscription.placeInRoster());
        }
    }

    /** The copy has the subscription's own number (SND-3) and the least time to live (TTL-3). */
    private StoredMessage record(Subscription subscription, ServiceBusMessage copy, ForwardingHistory history) {
        copied = true;
        Duration wanted = original.timeToLive();
        Duration set = copy.timeToLive();
        if (set != null && !set.equals(original.message().timeToLive())) {
            wanted = topic.timeToLive(copy, set);
        }
        return new StoredMessage(
                copy,
                subscription.subQueues().partitions().nextNumber(Partitions.of(original.sequenceNumber())),
                original.sequenceNumber(),
                original.enqueuedAt(),
                subscription.timeToLive(copy, wanted),
                history,
                shared);
    }
}
