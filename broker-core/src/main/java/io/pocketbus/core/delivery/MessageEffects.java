package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Journal;
import io.pocketbus.core.runtime.Context;
import org.jspecify.annotations.Nullable;

/** Translates between stored messages and the effects that storage keeps of them. */
public final class MessageEffects {
    private MessageEffects() {}

    /** Returns the effect that brings a message, as it is now, to its holder. */
    public static Effect stored(MessageHolder holder, StoredMessage stored) {
        Effect.Message message = new Effect.Message(
                stored.message(),
                stored.shared() != null,
                stored.sequenceNumber(),
                stored.enqueuedSequenceNumber(),
                holder.context().instantAt(stored.enqueuedAt()),
                stored.timeToLive(),
                stored.history());
        return new Effect.MessageStored(holder.entityPath(), holder.place(), message, status(stored));
    }

    /** Returns the record of a message that storage has kept, which no entity holds yet. */
    public static StoredMessage restored(Context context, Effect.Message message, @Nullable SharedContent shared) {
        return new StoredMessage(
                message.content(),
                message.sequenceNumber(),
                message.enqueuedSequenceNumber(),
                context.nanosAt(message.enqueuedAt()),
                message.timeToLive(),
                message.history(),
                shared);
    }

    /** Records a move that has just been made. */
    static void moved(MessageHolder holder, StoredMessage stored, MessageState from) {
        Journal journal = holder.context().journal();
        if (stored.state() == MessageState.NOT_STORED) {
            journal.record(removed(holder, stored, stored.message()));
        } else if (stored.state().isLocked() && !deliveryMustWait((MessageStore) holder, stored)) {
            journal.recordLazily(changed(holder, stored));
        } else {
            journal.record(from == MessageState.NOT_STORED ? stored(holder, stored) : changed(holder, stored));
            if (holder instanceof MessageStore store && !stored.state().isLocked()) {
                store.unsynced().noteChange(journal, stored.sequenceNumber());
            }
        }
    }

    /**
     * A lock is recorded only so that a crash counts as a delivery, and waiting for that would cost every receive a sync.
     * So a receive waits only for a message that is itself not yet on disk, or that has already lived through a restart
     * and may have been its cause.
     */
    private static boolean deliveryMustWait(MessageStore store, StoredMessage stored) {
        Context context = store.context();
        return context.mayHaveBeenRestored(stored.enqueuedAt())
                || store.unsynced().mayInclude(context.journal(), stored.sequenceNumber());
    }

    /** Records that a message has been given other content. */
    static void modified(MessageHolder holder, StoredMessage stored, ServiceBusMessage before) {
        Journal journal = holder.context().journal();
        if (journal.isOn()) {
            journal.record(removed(holder, stored, before));
            journal.record(stored(holder, stored));
        }
    }

    static Effect changed(MessageHolder holder, StoredMessage stored) {
        return new Effect.MessageChanged(holder.entityPath(), holder.place(), stored.sequenceNumber(), status(stored));
    }

    private static Effect removed(MessageHolder holder, StoredMessage stored, ServiceBusMessage content) {
        return new Effect.MessageRemoved(holder.entityPath(), holder.place(), stored.sequenceNumber(), content);
    }

    private static Effect.Status status(StoredMessage stored) {
        boolean deferred = stored.state().shown() == ServiceBusMessageState.DEFERRED;
        boolean locked = stored.state().isLocked();
        return deferred || locked || stored.deliveryCount() > 0
                ? new Effect.Status(deferred, locked, stored.deliveryCount())
                : Effect.Status.NEW;
    }
}
