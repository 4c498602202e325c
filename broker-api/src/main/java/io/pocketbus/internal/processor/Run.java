package io.pocketbus.internal.processor;

import io.pocketbus.internal.Calls;
import java.util.concurrent.CompletableFuture;

/** Workers and the messages that they have put by for a retry, from a start to a stop: of a processor, or of a session. */
public final class Run {
    final WorkerGroup workers = new WorkerGroup();
    final WaitingMessages waiting;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();

    Run(Pump pump, int mostWaiting) {
        waiting = new WaitingMessages(pump, mostWaiting);
        Calls.whenDone(workers.finished(), () -> Calls.whenDone(waiting.emptied(), () -> finished.complete(true)));
    }

    /** Dismisses the workers and cuts every wait for a retry short, without blocking. */
    public void stop() {
        workers.stop();
        waiting.endAll();
    }

    /** Tells whether the workers have been told to finish. */
    public boolean isStopping() {
        return workers.isStopping();
    }

    /** Returns what completes, outside the back end, once the workers have left and their messages are settled. */
    public CompletableFuture<?> finished() {
        return finished;
    }
}
