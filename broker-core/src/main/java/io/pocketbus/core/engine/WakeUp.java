package io.pocketbus.core.engine;

import io.pocketbus.core.time.Nanos;
import io.pocketbus.spi.Scheduler;
import org.jspecify.annotations.Nullable;

/** A namespace's one timer, which enters the broker when a deadline comes that somebody waits for. */
final class WakeUp implements Runnable {
    private final Broker broker;
    private Scheduler.@Nullable Cancellable timer;
    private long at = Nanos.NEVER;

    WakeUp(Broker broker) {
        this.broker = broker;
    }

    void armBy(long deadline) {
        if (deadline < at) {
            // The new one first, so that virtual time never finds none.
            Scheduler.Cancellable sooner = broker.scheduler.scheduleAt(deadline, Scheduler.Phase.BROKER, this);
            cancel();
            timer = sooner;
            at = deadline;
        }
    }

    void cancel() {
        if (timer != null) {
            timer.cancel();
        }
        timer = null;
        at = Nanos.NEVER;
    }

    @Override
    public void run() {
        broker.wake();
    }
}
