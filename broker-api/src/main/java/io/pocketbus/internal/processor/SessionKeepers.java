package io.pocketbus.internal.processor;

import io.pocketbus.internal.LockKeeper;
import java.util.ArrayList;
import java.util.List;

/**
 * The lock keepers of one {@link SessionWorker}, one for each call that may run at once. They pass from session to
 * session with their timers, so that a short session costs no timer of its own.
 */
final class SessionKeepers {
    private final Pump pump;
    private final List<LockKeeper> keepers = new ArrayList<>();

    SessionKeepers(Pump pump) {
        this.pump = pump;
    }

    /** Returns the keeper for one of the concurrent calls, which are numbered from 0. */
    LockKeeper get(int call) {
        while (keepers.size() <= call) {
            keepers.add(pump.lockKeeper());
        }
        return keepers.get(call);
    }

    void stop() {
        keepers.forEach(LockKeeper::stop);
    }
}
