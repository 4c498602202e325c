package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.rules.Copies;
import java.time.Duration;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One message's way from a topic into the subscriptions that its rules select (SND-2). */
final class FanOut implements Copies<Subscription> {
    private static final String FILTERING_ENGINE = "FilteringEngine";

    /** So many filters take about as long as a unit of a {@link Slice}. */
    private static final int SQL_FILTERS_A_UNIT = 8;

    private final Topic topic;
    private final Events events;
    private final StoredMessage original;
    private final Storage.SharedBody body;
    /** Places in the topic's roster. Kept only for listeners, who are told of the subscriptions that are not in it. */
    private final @Nullable BitSet reached;

    private boolean copied;

    FanOut(Topic topic, StoredMessage original) {
        this.topic = topic;
        this.original = original;
        body = new Storage.SharedBody(original.message);
        events = topic.broker.events;
        reached = events.isListening() ? new BitSet() : null;
    }

    /** Returns the heap that the message's copies would take, without making them. */
    static long weighCopies(Topic topic, ServiceBusMessage message) {
        Duration timeToLive = topic.options().defaultMessageTimeToLive();
        Scale scale = new Scale();
        StoredMessage trial = new StoredMessage(message, 1, topic.broker.now, timeToLive, Journey.DIRECT);
        topic.rules.route(Publication.of(trial, topic.broker.timeline), scale);
        return scale.weight;
    }

    void run() {
        topic.broker.slice.spend(topic.sqlFilterCount / SQL_FILTERS_A_UNIT);
        Publication publication = Publication.of(original, topic.broker.timeline);
        if (reached == null) {
            topic.rules.route(publication, this);
        } else {
            Roster roster = topic.roster();
            topic.rules.route(publication, this);
            if (reached.cardinality() < roster.members().size()) {
                events.report(new Misses(
                        events.number(roster.members().size() - reached.cardinality()),
                        publication,
                        topic.broker.now,
                        roster,
                        reached));
            }
        }
        if (!copied) {
            events.emit(Kind.UNROUTED, topic, original);
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Only an action makes another message object.
    public void deliver(Subscription subscription, ServiceBusMessage copy, CompiledRule rule) {
        note(subscription);
        StoredMessage stored = record(subscription, copy, original.journey);
        events.emit(Kind.COPIED, subscription, stored, rule.name());
        if (copy != original.message && Admission.oversizedProperties(copy) != null) {
            subscription.mailbox.deadLetters.addDeadLetter(stored, topic.broker.dialect.headerTooLarge());
        } else {
            subscription.mailbox.arrive(stored);
        }
    }

    /** A failing rule costs only its own copy, which is dead-lettered or dropped (RUL-10). */
    @Override
    public void fail(
            Subscription subscription, ServiceBusMessage copy, CompiledRule rule, String reason, String description) {
        note(subscription);
        boolean kept = Objects.equals(subscription.options().deadLetteringOnFilterEvaluationExceptions(), true);
        String fate = kept ? "" : " (the copy is dropped, since deadLetteringOnFilterEvaluationExceptions is off)";
        events.emit(
                Kind.RULE_FAILED, subscription, copy, new Events.Detail(reason, description + fate, rule.name(), null));
        if (subscription.filterExceptionsByDefault) {
            topic.broker.dialect.noteFilterException(subscription, copy);
        }
        if (kept) {
            StoredMessage stored =
                    record(subscription, copy, new Journey(original.journey.hops(), null, FILTERING_ENGINE));
            subscription.mailbox.deadLetters.addDeadLetter(stored, new DeadLetterReason(reason, description));
        }
    }

    private void note(Subscription subscription) {
        if (reached != null) {
            reached.set(subscription.placeInRoster);
        }
    }

    /** The copy has the subscription's own number (SND-3) and the least time to live (TTL-3). */
    private StoredMessage record(Subscription subscription, ServiceBusMessage copy, Journey journey) {
        copied = true;
        Duration wanted = original.timeToLive;
        Duration set = copy.timeToLive();
        if (set != null && !set.equals(original.message.timeToLive())) {
            wanted = topic.timeToLive(copy, set);
        }
        return new StoredMessage(
                copy,
                subscription.mailbox.partitions.nextNumber(Partitions.of(original.sequenceNumber)),
                original.sequenceNumber,
                original.enqueuedAt,
                subscription.timeToLive(copy, wanted),
                journey,
                body);
    }

    private static final class Scale implements Copies<Subscription> {
        long weight;

        @Override
        public void deliver(Subscription subscription, ServiceBusMessage copy, CompiledRule rule) {
            weight += Storage.copyWeight(copy) + subscription.sessionWeight();
        }

        @Override
        public void fail(
                Subscription subscription, ServiceBusMessage copy, CompiledRule rule, String reason, String why) {
            deliver(subscription, copy, rule);
        }
    }
}
