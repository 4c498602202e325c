package io.pocketbus.test;

import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.EntityPath;
import java.util.List;

/** Reads what an entity holds, for assertions and their failures. */
final class Holdings {
    private Holdings() {}

    static List<Sighting> at(Pocketbus bus, EntityPath path) {
        return bus.inspect(path.toString()).stream().map(Sighting::of).toList();
    }

    /** Returns the paths of an entity itself and of its sub-queues. */
    static List<EntityPath> partsOf(EntityPath path) {
        return List.of(
                path.withSubQueue(null),
                path.withSubQueue(ServiceBusSubQueue.DEAD_LETTER),
                path.withSubQueue(ServiceBusSubQueue.TRANSFER_DEAD_LETTER));
    }

    /** Describes the other parts of the entity, where a missing message most often is, and warns of lazy expiry. */
    static String around(Pocketbus bus, EntityPath path) {
        StringBuilder text = new StringBuilder();
        for (EntityPath part : partsOf(path)) {
            text.append(part.equals(path) ? "" : describe(bus, part));
        }
        long expired = bus.inspect(path.withSubQueue(null).toString()).stream()
                .filter(HeldMessage::expired)
                .count();
        if (expired > 0) {
            text.append("\nExpired but awaiting a receive: ")
                    .append(expired)
                    .append(". As on Azure, they stay in the counts until a receive drops or dead-letters them.");
        }
        return text.toString();
    }

    /** Lists what the path holds on new lines, or returns no text if it holds nothing. */
    static String describe(Pocketbus bus, EntityPath path) {
        List<Sighting> held = at(bus, path);
        return held.isEmpty() ? "" : "\n'" + path + "' holds:" + Sighting.list(held);
    }
}
