package io.pocketbus.test;

import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a namespace, and the way to those on its entities. */
public final class NamespaceAssert extends AbstractAssert<NamespaceAssert, Pocketbus> {
    NamespaceAssert(Pocketbus bus) {
        super(Objects.requireNonNull(bus, "bus"), NamespaceAssert.class);
    }

    /** Waits as {@link Waiting#awaitIdle(Pocketbus)} does, so that what follows sees the processors' finished work. */
    public NamespaceAssert whenIdle() {
        Waiting.awaitIdle(actual);
        return this;
    }

    /** Goes on to a queue, and fails if there is none of that name. */
    public EntityAssert queue(String name) {
        if (!actual.admin().queueExists(name)) {
            throw missing("queue", name);
        }
        return new EntityAssert(actual, new EntityPath(name, null, null)).as(info.description());
    }

    /** Goes on to a topic, and fails if there is none of that name. */
    public TopicAssert topic(String name) {
        if (!actual.admin().topicExists(name)) {
            throw missing("topic", name);
        }
        return new TopicAssert(actual, name).as(info.description());
    }

    /** Goes on to a subscription, and fails if there is none of that name. */
    public EntityAssert subscription(String topic, String name) {
        return topic(topic).subscription(name);
    }

    /** Checks that no entity holds any message, not even a scheduled one or a dead letter. */
    public NamespaceAssert hasNoMessages() {
        return holdsNo("messages", path -> true);
    }

    /** Checks that every dead-letter queue and transfer dead-letter queue is empty. */
    public NamespaceAssert hasNoDeadLetters() {
        return holdsNo("dead letters", path -> path.subQueue() != null);
    }

    private NamespaceAssert holdsNo(String what, Predicate<EntityPath> where) {
        List<Sighting> held = Entities.of(actual).stream()
                .filter(where)
                .flatMap(path -> Holdings.at(actual, path).stream())
                .toList();
        if (!held.isEmpty()) {
            throw failure("Expected no %s in the namespace, but found:%s", what, Sighting.list(held));
        }
        return this;
    }

    private AssertionError missing(String kind, String name) {
        ServiceBusAdministrationClient admin = actual.admin();
        return failure(
                "Expected a %s named '%s', but the namespace has the queues %s and the topics %s.",
                kind,
                name,
                Sighting.show(
                        admin.listQueues().stream().map(QueueProperties::name).toList()),
                Sighting.show(
                        admin.listTopics().stream().map(TopicProperties::name).toList()));
    }
}
