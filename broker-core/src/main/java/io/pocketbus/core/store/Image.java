package io.pocketbus.core.store;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.collect.MessageSet;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Effect.EntityDeleted;
import io.pocketbus.core.journal.Effect.EntityPut;
import io.pocketbus.core.journal.Effect.EntityUsed;
import io.pocketbus.core.journal.Effect.IdForgotten;
import io.pocketbus.core.journal.Effect.IdSeen;
import io.pocketbus.core.journal.Effect.MessageChanged;
import io.pocketbus.core.journal.Effect.MessageRemoved;
import io.pocketbus.core.journal.Effect.MessageStored;
import io.pocketbus.core.journal.Effect.Numbered;
import io.pocketbus.core.journal.Effect.Opened;
import io.pocketbus.core.journal.Effect.Place;
import io.pocketbus.core.journal.Effect.RuleDeleted;
import io.pocketbus.core.journal.Effect.RulePut;
import io.pocketbus.core.journal.Effect.SessionStateSet;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Folds a history of effects into the few that still matter. One that does not fit the history throws. */
final class Image {
    private final Map<String, Entity> entities = new TreeMap<>();
    private @Nullable Opened opened;

    void apply(Effect effect) {
        if (effect instanceof MessageStored it) {
            MessageSet<Held> messages = messages(it.entity(), it.place());
            if (messages.get(it.message().sequenceNumber()) != null) {
                throw new IllegalArgumentException("'" + it.entity() + "' has two messages with one number");
            }
            messages.add(new Held(it));
        } else if (effect instanceof MessageChanged it) {
            Held held = message(it.entity(), it.place(), it.sequenceNumber());
            held.stored = new MessageStored(it.entity(), it.place(), held.stored.message(), it.status());
        } else if (effect instanceof MessageRemoved it) {
            messages(it.entity(), it.place()).remove(message(it.entity(), it.place(), it.sequenceNumber()));
        } else if (effect instanceof Numbered it) {
            entity(it.entity()).numbers.put(it.partition(), it);
        } else if (effect instanceof SessionStateSet it) {
            entity(it.entity()).sessions.compute(it.sessionId(), (id, before) -> it.state() == null ? null : it);
        } else if (effect instanceof IdSeen it) {
            // An id that is seen anew goes last, since the engine forgets them from the front.
            entity(it.entity()).ids.remove(it.key());
            entity(it.entity()).ids.put(it.key(), it);
        } else if (effect instanceof IdForgotten it) {
            entity(it.entity()).ids.remove(it.key());
        } else if (effect instanceof EntityPut it) {
            entities.computeIfAbsent(it.entity(), path -> new Entity(it)).definition = it;
        } else if (effect instanceof EntityUsed it) {
            entity(it.entity()).used = it;
        } else if (effect instanceof EntityDeleted it) {
            entities.remove(it.entity());
        } else if (effect instanceof RulePut it) {
            entity(it.entity()).rules.put(it.rule().name(), it);
        } else if (effect instanceof RuleDeleted it) {
            entity(it.entity()).rules.remove(it.name());
        } else {
            opened = (Opened) effect;
            entities.values().forEach(Entity::forgetIdleTime);
        }
    }

    ServiceBusMessage contentOf(String entity, Place place, long number) {
        return message(entity, place, number).stored.message().content();
    }

    /**
     * Returns the effects that rebuild the namespace: first the entities and rules, each after its parent. The order is
     * the same whether they came from a log or from a snapshot.
     */
    Queue<Effect> effects() {
        Queue<Effect> effects = new ArrayDeque<>();
        if (opened != null) {
            effects.add(opened);
        }
        for (Entity entity : entities.values()) {
            effects.add(entity.definition);
            effects.addAll(entity.rules.values());
        }
        for (Entity entity : entities.values()) {
            effects.addAll(entity.numbers.values());
            effects.addAll(entity.ids.values());
            effects.addAll(entity.sessions.values());
            entity.messages.values().forEach(place -> place.toList().forEach(held -> effects.add(held.stored)));
            if (entity.used != null) {
                effects.add(entity.used);
            }
        }
        return effects;
    }

    private Held message(String entity, Place place, long number) {
        Held message = messages(entity, place).get(number);
        if (message == null) {
            throw new IllegalArgumentException("'" + entity + "' has no message " + number);
        }
        return message;
    }

    private MessageSet<Held> messages(String entity, Place place) {
        return entity(entity).messages.computeIfAbsent(place, unused -> new MessageSet<>());
    }

    private Entity entity(String path) {
        Entity entity = entities.get(path);
        if (entity == null) {
            throw new IllegalArgumentException("There is no entity '" + path + "'");
        }
        return entity;
    }

    private static final class Held extends MessageSet.Numbered {
        MessageStored stored;

        Held(MessageStored stored) {
            super(stored.message().sequenceNumber());
            this.stored = stored;
        }
    }

    private static final class Entity {
        final Map<String, RulePut> rules = new TreeMap<>();
        final Map<Integer, Numbered> numbers = new HashMap<>();
        final Map<String, IdSeen> ids = new LinkedHashMap<>();
        final Map<String, SessionStateSet> sessions = new LinkedHashMap<>();
        final Map<Place, MessageSet<Held>> messages = new EnumMap<>(Place.class);
        EntityPut definition;

        @Nullable
        EntityUsed used;

        Entity(EntityPut definition) {
            this.definition = definition;
        }

        void forgetIdleTime() {
            if (used != null) {
                used = new EntityUsed(used.entity(), used.accessedAt(), null);
            }
        }
    }
}
