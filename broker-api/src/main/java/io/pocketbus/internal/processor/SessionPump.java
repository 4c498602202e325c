package io.pocketbus.internal.processor;

import io.pocketbus.ProcessorHandler;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.spi.EntityPath;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** A session processor's workers, each of which holds one session at a time. */
public final class SessionPump extends Pump {
    final SessionProcessorOptions options;
    final @Nullable ProcessorHandler<ServiceBusSession> onSessionInitializing;
    final @Nullable ProcessorHandler<ServiceBusSession> onSessionClosing;
    /** The listed sessions that no worker holds, the one that has waited longest first. */
    final Queue<String> waitingIds;

    private volatile int places;

    /** Creates a pump, whose settings must hold {@link SessionProcessorOptions}. */
    public SessionPump(
            ServiceBusClient client,
            EntityPath path,
            ProcessorSettings settings,
            @Nullable ProcessorHandler<ServiceBusSession> onSessionInitializing,
            @Nullable ProcessorHandler<ServiceBusSession> onSessionClosing) {
        super(client, path, settings);
        this.onSessionInitializing = onSessionInitializing;
        this.onSessionClosing = onSessionClosing;
        options = (SessionProcessorOptions) settings.options();
        waitingIds = new ConcurrentLinkedQueue<>(options.sessionIds());
    }

    @Override
    public void staff(Run run, int concurrency) {
        places = takesAnySession()
                ? concurrency
                : Math.min(concurrency, options.sessionIds().size());
        run.workers.resize(places, () -> new SessionWorker(this, run.workers));
    }

    boolean takesAnySession() {
        return options.sessionIds().isEmpty();
    }

    /** Tells whether another session may want the place of an idle one. */
    boolean sessionsCompete() {
        return takesAnySession() || options.sessionIds().size() > places;
    }
}
