package io.pocketbus.explorer.live;

import io.pocketbus.core.BrokerEvent;
import org.jspecify.annotations.Nullable;

/** What has become of one copy of a message so far, with the most alarming first. */
public enum Fate {
    DUPLICATE_DROPPED,
    UNROUTED,
    EXPIRED,
    RULE_FAILED,
    DEAD_LETTERED,
    REFUSED,
    LOCKED,
    SCHEDULED,
    DEFERRED,
    AVAILABLE,
    COMPLETED,
    RECEIVED_AND_DELETED,
    ROLLED_BACK,
    SCHEDULE_CANCELLED,
    PURGED;

    /** Returns the fate that an event leads to, or null if it leads to none. */
    static @Nullable Fate after(BrokerEvent.Kind kind) {
        return switch (kind) {
            case ACCEPTED, ACTIVATED, COPIED, RESUBMITTED, ABANDONED, LOCK_EXPIRED, LOCK_LOST, RELEASED -> AVAILABLE;
            case DUPLICATE_DROPPED -> DUPLICATE_DROPPED;
            case UNROUTED -> UNROUTED;
            case EXPIRED -> EXPIRED;
            case RULE_FAILED -> RULE_FAILED;
            case DEAD_LETTERED -> DEAD_LETTERED;
            case REFUSED -> REFUSED;
            case LOCKED -> LOCKED;
            case SCHEDULED -> SCHEDULED;
            case DEFERRED -> DEFERRED;
            case COMPLETED -> COMPLETED;
            case RECEIVED_AND_DELETED -> RECEIVED_AND_DELETED;
            case ROLLED_BACK -> ROLLED_BACK;
            case SCHEDULE_CANCELLED -> SCHEDULE_CANCELLED;
            case PURGED -> PURGED;
            default -> null;
        };
    }

    /** Tells whether the message is gone although its sender saw success and no receiver saw it. */
    boolean isSilentLoss() {
        return this == DUPLICATE_DROPPED || this == UNROUTED || this == EXPIRED || this == RULE_FAILED;
    }

    /** Tells whether an entity still holds the copy. */
    boolean isHeld() {
        return this == DEAD_LETTERED || this == LOCKED || this == SCHEDULED || this == DEFERRED || this == AVAILABLE;
    }
}
