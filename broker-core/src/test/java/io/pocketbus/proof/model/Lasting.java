package io.pocketbus.proof.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Effect.Place;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What must survive a crash, as lines that can be made both from the model and from what is read from a disk. */
final class Lasting {
    private Lasting() {}

    static Set<String> of(Namespace model) {
        Set<String> lines = new TreeSet<>();
        for (Entity entity : model.entities.values()) {
            String path = entity.path.toString();
            lines.add(line(path, "updated", entity.updatedAt));
            entity.rules.forEach(
                    rule -> lines.add(line(path, "rule", rule.name(), rule.filter().real, rule.action().real)));
            entity.scheduled.forEach(message -> lines.add(line(path, Place.SCHEDULED, message)));
            for (Store store : entity.stores) {
                Place place = store.subQueue == null
                        ? Place.MAIN
                        : store.subQueue == ServiceBusSubQueue.DEAD_LETTER
                                ? Place.DEAD_LETTERS
                                : Place.TRANSFER_DEAD_LETTERS;
                store.messages.forEach(message -> lines.add(line(path, place, message)));
                store.sessions.values().stream()
                        .filter(session -> session.state != null)
                        .forEach(session -> lines.add(line(path, "state", session.id, session.state)));
            }
        }
        return lines;
    }

    static Set<String> of(Collection<Effect> recovered) {
        Set<String> lines = new TreeSet<>();
        for (Effect effect : recovered) {
            if (effect instanceof Effect.EntityPut it) {
                lines.add(line(it.entity(), "updated", it.updatedAt()));
            } else if (effect instanceof Effect.RulePut it) {
                lines.add(line(
                        it.entity(),
                        "rule",
                        it.rule().name(),
                        it.rule().filter(),
                        it.rule().action()));
            } else if (effect instanceof Effect.SessionStateSet it) {
                lines.add(line(it.entity(), "state", it.sessionId(), new String(it.state(), UTF_8)));
            } else if (effect instanceof Effect.MessageStored it) {
                Effect.Message message = it.message();
                lines.add(messageLine(
                        it.entity(),
                        it.place(),
                        message.sequenceNumber(),
                        message.content(),
                        message.enqueuedAt(),
                        it.status().deferred(),
                        it.status().deliveryCount()));
            }
        }
        return lines;
    }

    private static String line(String path, Place place, Message message) {
        return messageLine(
                path,
                place,
                message.number,
                message.content,
                message.enqueuedTime,
                message.state == ServiceBusMessageState.DEFERRED,
                message.deliveryCount);
    }

    private static String messageLine(
            String path,
            Place place,
            long number,
            ServiceBusMessage content,
            Instant enqueued,
            boolean deferred,
            int count) {
        return line(
                path,
                place,
                number,
                content.messageId(),
                new TreeMap<>(Seen.comparable(content.applicationProperties())),
                enqueued,
                deferred,
                count);
    }

    private static String line(Object... parts) {
        return Arrays.toString(parts);
    }
}
