package io.pocketbus;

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

    /** Returns a lane's keeper, which must be free, ready for the receiver's session. */
    LockKeeper get(int lane, ServiceBusReceiver receiver) {
        while (keepers.size() <= lane) {
            keepers.add(pump.lockKeeper(receiver));
        }
        LockKeeper keeper = keepers.get(lane);
        keeper.switchTo(receiver);
        return keeper;
    }

    void stop() {
        keepers.forEach(LockKeeper::stop);
    }
}
