package io.pocketbus.internal.processor;

import io.pocketbus.spi.Handlers;
import java.util.HashSet;
import java.util.Set;

/** The threads that are working for one processor, so that they can be interrupted when it runs out of time to close. */
final class HandlerThreads {
    private final Set<Thread> working = new HashSet<>();
    private volatile boolean interrupted;

    /** Runs work that may call the application's handlers, on this thread. */
    void run(Runnable work) {
        // An executor that runs its tasks in place brings a thread here twice.
        boolean outermost = add();
        boolean wasInHandler = Handlers.enter();
        try {
            work.run();
        } finally {
            Handlers.exit(wasInHandler);
            if (outermost) {
                remove();
            }
        }
    }

    synchronized void interruptAll() {
        interrupted = true;
        working.forEach(Thread::interrupt);
    }

    boolean wereInterrupted() {
        return interrupted;
    }

    private synchronized boolean add() {
        return working.add(Thread.currentThread());
    }

    private synchronized void remove() {
        working.remove(Thread.currentThread());
        if (interrupted) {
            // The thread may be the application's, whose next task the interrupt was not meant for.
            Thread.interrupted();
        }
    }
}
