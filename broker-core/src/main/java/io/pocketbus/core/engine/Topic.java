package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.core.rules.RuleIndex;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A destination that keeps nothing but scheduled messages, and copies the rest to its subscriptions (SND-4). */
final class Topic extends Destination {
    private static final long BEYOND_ANY_HEAP = 1L << 60;

    final TreeMap<String, Subscription> subscriptions = new TreeMap<>(Names.ORDER);
    final RuleIndex<Subscription> rules = new RuleIndex<>();
    int sqlFilterCount;
    int correlationFilterCount;

    /** How often, at most, the rules and their actions repeat the properties of one message. */
    long mostCopiesOfProperties;

    /** The most heap that actions' own values and new sessions add to the copies of one message. */
    long mostAddedToCopies;

    private TopicOptions options;
    private @Nullable Roster roster;

    Topic(Broker broker, String name, TopicOptions options) {
        super(broker, name, options);
        this.options = options;
    }

    @Override
    TopicOptions options() {
        return options;
    }

    @Override
    boolean requiresSession() {
        return false;
    }

    @Override
    List<Mailbox> mailboxes() {
        List<Mailbox> mailboxes = new ArrayList<>();
        for (Subscription subscription : subscriptions.values()) {
            mailboxes.add(subscription.mailbox);
        }
        return mailboxes;
    }

    @Override
    void enqueue(StoredMessage stored) {
        new FanOut(this, stored).run();
    }

    /** The copies of a batch can be many, so they are made as a {@link Chore} if memory can be set aside for them. */
    @Override
    void acceptAll(List<ServiceBusMessage> messages, @Nullable List<Long> told) {
        long setAside = messages.size() == 1 ? 0 : mostMemoryFor(messages, Admission.weight(this, messages));
        // The estimate can be far too high, so it must leave other entities plenty.
        if (setAside == 0 || !broker.memory.hasRoomFor(2 * setAside)) {
            super.acceptAll(messages, told);
            return;
        }
        broker.memory.add(setAside);
        Iterator<ServiceBusMessage> rest = messages.iterator();
        Chore.start(this, rest, message -> {
            acceptSent(message, told);
            if (!rest.hasNext()) {
                broker.memory.add(-setAside);
            }
        });
    }

    /** Returns the subscriptions as they are now, each of which then knows its place among them. */
    Roster roster() {
        if (roster == null) {
            List<Roster.Member> members = new ArrayList<>(subscriptions.size());
            for (Subscription subscription : subscriptions.values()) {
                subscription.placeInRoster = members.size();
                members.add(subscription.asMember());
            }
            roster = new Roster(members);
        }
        return roster;
    }

    /** Notes that a subscription or a rule has come or gone. */
    void retireRoster() {
        if (roster != null) {
            broker.events.leaveBehind(roster.weight());
            roster = null;
        }
    }

    @Override
    boolean hasMemoryFor(List<ServiceBusMessage> messages, long weight) {
        if (surelyHasMemoryFor(messages, weight)) {
            return true;
        }
        long withCopies = weight;
        for (ServiceBusMessage message : messages) {
            withCopies += FanOut.weighCopies(this, message);
        }
        return broker.memory.hasRoomFor(withCopies);
    }

    /** No rule makes more than one copy, so the rules need running twice only when the budget is nearly spent. */
    boolean surelyHasMemoryFor(List<ServiceBusMessage> messages, long weight) {
        return broker.memory.hasRoomFor(mostMemoryFor(messages, weight));
    }

    private long mostMemoryFor(List<ServiceBusMessage> messages, long weight) {
        double most = (double) weight;
        for (int i = 0; i < messages.size(); i++) {
            most += (double) mostCopiesOfProperties * Storage.copyWeight(messages.get(i)) + mostAddedToCopies;
        }
        return Math.min((long) most, BEYOND_ANY_HEAP);
    }

    @Override
    boolean isBusy() {
        return scheduled.size() > 0 || mailboxes().stream().anyMatch(Mailbox::hasWaiters);
    }

    void update(TopicOptions changed) {
        options = changed;
        for (Mailbox mailbox : mailboxes()) {
            mailbox.loseLocks("the topic's settings were changed"); // LCK-8
        }
        reconfigured();
    }

    @Override
    void delete() {
        markDeleted();
        broker.entities.remove(this);
        clearIntake(Mailbox.DELETED);
        for (Subscription subscription : List.copyOf(subscriptions.values())) {
            subscription.delete();
        }
    }

    TopicProperties properties() {
        return new TopicProperties(name, options);
    }

    TopicRuntimeProperties runtimeProperties() {
        return new TopicRuntimeProperties(
                name,
                subscriptions.size(),
                scheduled.size(),
                storage.bytes(),
                sqlFilterCount,
                correlationFilterCount,
                createdAt(),
                updatedAt(),
                accessedAt());
    }
}
