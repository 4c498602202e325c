package io.pocketbus;

import io.pocketbus.internal.WorkerGroup;
import io.pocketbus.spi.EntityPath;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A session processor's workers, each of which holds one session at a time. */
final class SessionPump extends Pump {
    final SessionProcessorOptions sessionOptions;
    /** The listed sessions that no worker has taken, in the order of their turns. */
    final Queue<String> waitingIds;

    SessionPump(ServiceBusClient client, EntityPath path, SessionProcessorOptions options) {
        super(client, path, options, options.maxConcurrentSessions());
        sessionOptions = options;
        waitingIds = new ConcurrentLinkedQueue<>(options.sessionIds());
    }

    @Override
    void staff(WorkerGroup workers) {
        int size = takesAnySession()
                ? concurrency
                : Math.min(concurrency, sessionOptions.sessionIds().size());
        workers.resize(size, () -> new SessionWorker(this, workers));
    }

    boolean takesAnySession() {
        return sessionOptions.sessionIds().isEmpty();
    }

    /** Tells whether another session may want the place of an idle one. */
    boolean sessionsTakeTurns() {
        return takesAnySession() || sessionOptions.sessionIds().size() > concurrency;
    }
}
