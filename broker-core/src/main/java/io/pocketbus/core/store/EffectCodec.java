package io.pocketbus.core.store;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Effect.EntityDeleted;
import io.pocketbus.core.journal.Effect.EntityPut;
import io.pocketbus.core.journal.Effect.EntityUsed;
import io.pocketbus.core.journal.Effect.IdForgotten;
import io.pocketbus.core.journal.Effect.IdSeen;
import io.pocketbus.core.journal.Effect.Message;
import io.pocketbus.core.journal.Effect.MessageChanged;
import io.pocketbus.core.journal.Effect.MessageRemoved;
import io.pocketbus.core.journal.Effect.MessageStored;
import io.pocketbus.core.journal.Effect.Numbered;
import io.pocketbus.core.journal.Effect.Opened;
import io.pocketbus.core.journal.Effect.Place;
import io.pocketbus.core.journal.Effect.RuleDeleted;
import io.pocketbus.core.journal.Effect.RulePut;
import io.pocketbus.core.journal.Effect.SessionStateSet;
import io.pocketbus.core.journal.Effect.Status;
import io.pocketbus.core.journal.ForwardingHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Effects, each as a tag and its fields. One instance serves one run of effects, a group of the log or a whole
 * snapshot, since an effect may refer to the entity or content of an earlier one.
 */
final class EffectCodec {
    private static final int OPENED = 1;
    private static final int ENTITY_PUT = 2;
    private static final int ENTITY_USED = 3;
    private static final int ENTITY_DELETED = 4;
    private static final int RULE_PUT = 5;
    private static final int RULE_DELETED = 6;
    private static final int NUMBERED = 7;
    private static final int MESSAGE_STORED = 8;
    private static final int MESSAGE_CHANGED = 9;
    private static final int MESSAGE_REMOVED = 10;
    private static final int SESSION_STATE_SET = 11;
    private static final int ID_SEEN = 12;
    private static final int ID_FORGOTTEN = 13;

    /** A place's position here is its number on disk. */
    private static final List<Place> PLACES =
            List.of(Place.MAIN, Place.SCHEDULED, Place.DEAD_LETTERS, Place.TRANSFER_DEAD_LETTERS);

    private final ContentCodec contents = new ContentCodec();
    private String lastEntity = "";

    void write(Output out, Effect effect) {
        if (effect instanceof MessageStored it) {
            begin(out, MESSAGE_STORED, it.entity());
            out.number(PLACES.indexOf(it.place()));
            writeMessage(out, it.message());
            writeStatus(out, it.status());
        } else if (effect instanceof MessageChanged it) {
            begin(out, MESSAGE_CHANGED, it.entity());
            out.number(PLACES.indexOf(it.place()));
            out.number(it.sequenceNumber());
            writeStatus(out, it.status());
        } else if (effect instanceof MessageRemoved it) {
            begin(out, MESSAGE_REMOVED, it.entity());
            out.number(PLACES.indexOf(it.place()));
            out.number(it.sequenceNumber());
            contents.writeRemoved(it.content());
        } else if (effect instanceof Numbered it) {
            begin(out, NUMBERED, it.entity());
            out.number(it.partition());
            out.number(it.count());
        } else if (effect instanceof SessionStateSet it) {
            begin(out, SESSION_STATE_SET, it.entity());
            out.text(it.sessionId());
            ValueCodec.write(out, it.state());
            out.instant(it.updatedAt());
        } else if (effect instanceof IdSeen it) {
            begin(out, ID_SEEN, it.entity());
            out.text(it.key());
            out.instant(it.seenAt());
        } else if (effect instanceof IdForgotten it) {
            begin(out, ID_FORGOTTEN, it.entity());
            out.text(it.key());
        } else {
            writeDefinition(out, effect);
        }
    }

    private void writeDefinition(Output out, Effect effect) {
        if (effect instanceof EntityPut it) {
            begin(out, ENTITY_PUT, it.entity());
            DefinitionCodec.writeOptions(out, it.options());
            out.instant(it.createdAt());
            out.instant(it.updatedAt());
        } else if (effect instanceof EntityUsed it) {
            begin(out, ENTITY_USED, it.entity());
            out.instant(it.accessedAt());
            ValueCodec.write(out, it.idleSince());
        } else if (effect instanceof EntityDeleted it) {
            begin(out, ENTITY_DELETED, it.entity());
        } else if (effect instanceof RulePut it) {
            begin(out, RULE_PUT, it.entity());
            DefinitionCodec.writeRule(out, it.rule());
        } else if (effect instanceof RuleDeleted it) {
            begin(out, RULE_DELETED, it.entity());
            out.text(it.name());
        } else {
            Opened it = (Opened) effect;
            begin(out, OPENED, lastEntity);
            out.text(it.tier());
            out.number(it.partitions());
            out.instant(it.createdAt());
        }
    }

    /** Reads the next effect. The image must have had all the earlier ones, since it supplies a removed message. */
    Effect read(Input in, Image image) {
        int tag = in.count();
        String entity = readEntity(in);
        return switch (tag) {
            case OPENED -> new Opened(in.text(), in.count(), in.instant());
            case ENTITY_PUT -> new EntityPut(entity, DefinitionCodec.readOptions(in), in.instant(), in.instant());
            case ENTITY_USED -> new EntityUsed(entity, in.instant(), ValueCodec.read(in, Instant.class));
            case ENTITY_DELETED -> new EntityDeleted(entity);
            case RULE_PUT -> new RulePut(entity, DefinitionCodec.readRule(in));
            case RULE_DELETED -> new RuleDeleted(entity, in.text());
            case NUMBERED -> new Numbered(entity, in.count(), in.number());
            case MESSAGE_STORED -> new MessageStored(entity, PLACES.get(in.count()), readMessage(in), readStatus(in));
            case MESSAGE_CHANGED -> new MessageChanged(entity, PLACES.get(in.count()), in.number(), readStatus(in));
            case MESSAGE_REMOVED -> {
                Place place = PLACES.get(in.count());
                long number = in.number();
                ServiceBusMessage content = image.contentOf(entity, place, number);
                contents.readRemoved(content);
                yield new MessageRemoved(entity, place, number, content);
            }
            case SESSION_STATE_SET ->
                new SessionStateSet(entity, in.text(), ValueCodec.read(in, byte[].class), in.instant());
            case ID_SEEN -> new IdSeen(entity, in.text(), in.instant());
            case ID_FORGOTTEN -> new IdForgotten(entity, in.text());
            default -> throw new IllegalArgumentException("No effect has the tag " + tag);
        };
    }

    /** No text stands for the entity of the effect before. */
    private void begin(Output out, int tag, String entity) {
        out.number(tag);
        out.text(entity.equals(lastEntity) ? null : entity);
        lastEntity = entity;
    }

    private String readEntity(Input in) {
        String entity = in.optionalText();
        if (entity != null) {
            lastEntity = entity;
        }
        return lastEntity;
    }

    private void writeMessage(Output out, Message message) {
        contents.write(out, message.content());
        out.flag(message.isCopy());
        out.number(message.sequenceNumber());
        out.number(message.enqueuedSequenceNumber());
        out.instant(message.enqueuedAt());
        boolean expires = !message.timeToLive().equals(EntityOptions.UNLIMITED);
        out.flag(expires);
        if (expires) {
            out.duration(message.timeToLive());
        }
        ForwardingHistory history = message.history();
        boolean hasHistory = !history.equals(ForwardingHistory.DIRECT);
        out.flag(hasHistory);
        if (hasHistory) {
            out.number(history.hops());
            out.text(history.source());
            ValueCodec.write(out, history.timeToLive());
            out.text(history.deadLetterSource());
            out.text(history.undeliveredTo());
            out.text(history.failedRule());
        }
    }

    private Message readMessage(Input in) {
        return new Message(
                contents.read(in),
                in.flag(),
                in.number(),
                in.number(),
                in.instant(),
                in.flag() ? in.duration() : EntityOptions.UNLIMITED,
                in.flag() ? readHistory(in) : ForwardingHistory.DIRECT);
    }

    private static ForwardingHistory readHistory(Input in) {
        return new ForwardingHistory(
                in.count(),
                in.optionalText(),
                ValueCodec.read(in, Duration.class),
                in.optionalText(),
                in.optionalText(),
                in.optionalText());
    }

    private static void writeStatus(Output out, Status status) {
        out.number(4L * status.deliveryCount() + (status.locked() ? 2 : 0) + (status.deferred() ? 1 : 0));
    }

    private static Status readStatus(Input in) {
        long bits = in.number();
        return bits == 0 ? Status.NEW : new Status((bits & 1) != 0, (bits & 2) != 0, Math.toIntExact(bits / 4));
    }
}
