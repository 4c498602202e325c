package io.pocketbus.test;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.MessageTrace;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.Locale;

/** Assertions on the messages that something has ever happened to, once for each time that it did, oldest first. */
public final class MessagesAssert extends AbstractMessagesAssert<MessagesAssert> {
    private final BrokerEvent.Kind kind;

    MessagesAssert(Viewer viewer, EntityPath path, BrokerEvent.Kind kind) {
        super(viewer, path, MessagesAssert.class);
        this.kind = kind;
    }

    @Override
    List<Sighting> read() {
        MessageTrace history = actual.history();
        if (!history.recording()) {
            throw failure(
                    "Cannot tell %s: the trace is off. Use @PocketbusTest, or build the namespace with trace(true).",
                    name());
        }
        if (!history.isComplete()) {
            throw failure(
                    "Cannot tell %s: the trace has forgotten its oldest %s events. Send less, or use bus.count(kind).",
                    name(), history.forgottenEvents());
        }
        String place = path.toString();
        return history.events().stream()
                .filter(event -> event.kind() == kind && event.entityPath().equalsIgnoreCase(place))
                .map(Sighting::of)
                .toList();
    }

    @Override
    String name() {
        return "the messages ever " + kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " at '" + path + "'";
    }

    @Override
    String background() {
        // A topic has no dead-letter queues to show.
        boolean topic = path.subscription() == null && actual.admin().topicExists(path.name());
        return Holdings.describe(actual, path) + (topic ? "" : super.background());
    }
}
