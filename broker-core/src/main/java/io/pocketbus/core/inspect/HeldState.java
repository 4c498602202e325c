package io.pocketbus.core.inspect;

import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.HeldMessage;

/** The states by which messages are listed. A deferred message that a receiver has fetched counts as locked. */
public enum HeldState {
    AVAILABLE,
    LOCKED,
    DEFERRED,
    SCHEDULED;

    public static HeldState of(HeldMessage held) {
        return of(held.state(), held.lockedUntil() != null);
    }

    public static HeldState of(ServiceBusMessageState shown, boolean locked) {
        return locked
                ? LOCKED
                : switch (shown) {
                    case ACTIVE -> AVAILABLE;
                    case DEFERRED -> DEFERRED;
                    case SCHEDULED -> SCHEDULED;
                };
    }
}
