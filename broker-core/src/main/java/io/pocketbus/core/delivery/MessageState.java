package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessageState;

/**
 * The one state of a stored message. Being dead-lettered is no state but a place: a dead letter leaves its sub-queue for
 * a dead-letter queue, and is available, locked or deferred there.
 */
public enum MessageState {
    /** In no entity: not yet stored, on its way to another sub-queue, or gone. */
    NOT_STORED,
    /** Held back until its time. */
    SCHEDULED,
    /** There for the next receive. */
    AVAILABLE,
    /** Delivered, and hidden until it is settled or its lock ends. */
    LOCKED,
    /** Set aside until it is asked for by number. */
    DEFERRED,
    /** Fetched by number. When its lock ends it is deferred again. */
    LOCKED_DEFERRED;

    /** Tells whether the move is an arrow of the state diagram. */
    boolean canBecome(MessageState next) {
        if (this == NOT_STORED) {
            // A deferred message comes back as such if its receiver never took it, and from storage.
            return next == AVAILABLE || next == SCHEDULED || next == DEFERRED;
        }
        return next == NOT_STORED
                || (this == AVAILABLE && next == LOCKED)
                || (this == LOCKED && (next == AVAILABLE || next == DEFERRED))
                || (this == DEFERRED && next == LOCKED_DEFERRED)
                || (this == LOCKED_DEFERRED && next == DEFERRED);
    }

    public boolean isLocked() {
        return this == LOCKED || this == LOCKED_DEFERRED;
    }

    /** Returns the coarser state that Service Bus shows. */
    public ServiceBusMessageState shown() {
        if (this == DEFERRED || this == LOCKED_DEFERRED) {
            return ServiceBusMessageState.DEFERRED;
        }
        return this == SCHEDULED ? ServiceBusMessageState.SCHEDULED : ServiceBusMessageState.ACTIVE;
    }
}
