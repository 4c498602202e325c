package io.pocketbus.core.engine;

import io.pocketbus.core.DrainResult;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.time.NamespaceScheduler;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Waits, on the real clock, while a namespace's consumers have messages to work off. */
final class Draining {
    private static final long POLL_MILLIS = 5;

    private final Namespace namespace;
    private final NamespaceScheduler scheduler;
    private final Duration timeout;

    /** The last point at which a scheduled message is worth waiting for. Virtual time does not move by itself. */
    private final long end;

    Draining(Namespace namespace, Duration timeout) {
        this.namespace = namespace;
        this.timeout = timeout;
        scheduler = namespace.context().scheduler();
        end = Nanos.after(scheduler.timeline().nanos(), scheduler.isVirtual() ? Duration.ZERO : timeout);
    }

    DrainResult run() {
        CountDownLatch timeUp = new CountDownLatch(1);
        Scheduler.Cancellable timer = scheduler.scheduleInRealTime(timeout, timeUp::countDown);
        try {
            boolean working = namespace.operations().call(this::isWorking);
            while (working && !timeUp.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                working = namespace.operations().call(this::isWorking);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            timer.cancel();
        }
        return new DrainResult(namespace.operations().callDurably(() -> Figures.ofNonEmpty(namespace.entities())));
    }

    private boolean isWorking() {
        // A running handler may yet send, and a processor that has just been started has no receiver so far.
        if (!scheduler.isIdle()) {
            return true;
        }
        boolean anyConsumer = false;
        boolean anyDue = false;
        for (Destination destination : namespace.entities().all()) {
            anyDue |= destination.scheduled().size() > 0
                    && destination.scheduled().deadline() <= end;
            for (SubQueues subQueues : destination.receivable()) {
                for (MessageStore store : subQueues.stores()) {
                    if (store.consumerCount() > 0 && store.availableCount() + store.lockedCount() > 0) {
                        return true;
                    }
                    anyConsumer |= store.consumerCount() > 0;
                }
            }
        }
        return anyConsumer && anyDue;
    }
}
