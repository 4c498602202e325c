package io.pocketbus.test.sdk;

import io.pocketbus.ServiceBusException;
import java.util.concurrent.TimeUnit;

/** Bounded waits on a monitor. */
final class Monitors {
    private Monitors() {}

    /** Waits on a monitor that the caller holds, and returns false if the deadline has passed. */
    static boolean waitUntil(Object monitor, long deadlineNanos) {
        long left = deadlineNanos - System.nanoTime();
        try {
            TimeUnit.NANOSECONDS.timedWait(monitor, left);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceBusException("Interrupted while waiting for the SDK.", e);
        }
        return left > 0;
    }
}
