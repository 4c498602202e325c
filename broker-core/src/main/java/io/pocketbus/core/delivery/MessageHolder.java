package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.MessageSet;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Events;

/** Where stored messages lie: a sub-queue, or the scheduled messages of a queue or topic. */
public interface MessageHolder extends Events.Place {
    Context context();

    /** Returns the path of the queue, topic or subscription that it is part of. */
    String entityPath();

    /** Returns which part of that entity it is. */
    Effect.Place place();

    /** Returns its messages, whatever their state, in sequence order and for reading only. */
    MessageSet<StoredMessage> messages();

    /** Brings the holder's indexes into step with a message that {@link Lifecycle} has just moved out of a state. */
    void moved(StoredMessage stored, MessageState from);
}
