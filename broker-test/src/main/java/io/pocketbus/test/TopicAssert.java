package io.pocketbus.test;

import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a topic, which itself holds only scheduled messages. */
public final class TopicAssert extends AbstractAssert<TopicAssert, Pocketbus> {
    private final EntityPath path;
    private final Viewer viewer;

    TopicAssert(Viewer viewer, String name) {
        super(viewer.bus(), TopicAssert.class);
        this.viewer = viewer;
        path = new EntityPath(name, null, null);
    }

    /** Checks how many messages wait for their time. */
    public TopicAssert hasScheduledMessageCount(long expected) {
        viewer.awaitIdle();
        List<Sighting> held = Holdings.at(actual, path);
        if (held.size() != expected) {
            throw failure(
                    "Expected the scheduled count of '%s' to be %s, but found %s.%nThe messages are:%s",
                    path, expected, held.size(), Sighting.list(held));
        }
        return this;
    }

    /** Goes on to the messages that the topic ever accepted, whether or not a subscription took them. */
    public MessagesAssert everSent() {
        return ever(BrokerEvent.Kind.ACCEPTED);
    }

    /** Goes on to the messages that no subscription took. */
    public MessagesAssert everUnrouted() {
        return ever(BrokerEvent.Kind.UNROUTED);
    }

    /**
     * Goes on to the messages that this ever happened to at the topic itself.
     *
     * @throws IllegalArgumentException if it cannot happen there, as only a subscription's messages are completed
     */
    public MessagesAssert ever(BrokerEvent.Kind kind) {
        return new MessagesAssert(viewer, path, Place.TOPIC.require(kind)).as(info.description());
    }

    /** Goes on to a subscription, and fails if there is none of that name. */
    public EntityAssert subscription(String name) {
        if (!viewer.finds(() -> actual.admin().subscriptionExists(path.name(), name))) {
            throw failure(
                    "Expected '%s' to have the subscription '%s', but it has %s.",
                    path,
                    name,
                    Sighting.show(actual.admin().listSubscriptions(path.name()).stream()
                            .map(SubscriptionProperties::name)
                            .toList()));
        }
        return new EntityAssert(viewer, new EntityPath(path.name(), name, null)).as(info.description());
    }
}
