package io.pocketbus.test;

import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a namespace, and the way to those on its entities. */
public final class NamespaceAssert extends AbstractAssert<NamespaceAssert, Pocketbus> {
    private final Viewer viewer;

    NamespaceAssert(Viewer viewer) {
        super(viewer.bus(), NamespaceAssert.class);
        this.viewer = viewer;
    }

    /** Lets the checks that follow look at once, although handlers may be at work. */
    public NamespaceAssert withoutWaiting() {
        return new NamespaceAssert(new Viewer(actual, /* waits= */ false)).as(info.description());
    }

    /** Waits as {@link Waiting#awaitIdle(Pocketbus)} does. The checks wait by themselves; call this before others. */
    public NamespaceAssert whenIdle() {
        Waiting.awaitIdle(actual);
        return this;
    }

    /** Goes on to a queue, and fails if there is none of that name. */
    public EntityAssert queue(String name) {
        if (!viewer.finds(() -> actual.admin().queueExists(name))) {
            throw missing("queue", name);
        }
        return new EntityAssert(viewer, new EntityPath(name, null, null)).as(info.description());
    }

    /** Goes on to a topic, and fails if there is none of that name. */
    public TopicAssert topic(String name) {
        if (!viewer.finds(() -> actual.admin().topicExists(name))) {
            throw missing("topic", name);
        }
        return new TopicAssert(viewer, name).as(info.description());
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
        viewer.awaitIdle();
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
