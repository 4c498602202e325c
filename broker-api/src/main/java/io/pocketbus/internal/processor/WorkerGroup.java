package io.pocketbus.internal.processor;

import io.pocketbus.internal.Stoppable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Workers that stop together: those of one run of a processor, or of one session. */
final class WorkerGroup implements Stoppable {
    private final Deque<Worker> wanted = new ArrayDeque<>();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    /** The wanted workers, and the dismissed ones that have not left yet. */
    private int present;

    private volatile boolean stopping;

    /** Adds the first worker, which the caller will run itself. */
    synchronized void enlist(Worker first) {
        wanted.add(first);
        present++;
    }

    /** Starts or dismisses workers until there are this many. Does nothing once the group is stopping. */
    void resize(int size, Supplier<Worker> factory) {
        List<Worker> hired = new ArrayList<>();
        List<Worker> surplus = new ArrayList<>();
        synchronized (this) {
            while (!stopping && wanted.size() < size) {
                Worker worker = factory.get();
                wanted.add(worker);
                hired.add(worker);
                present++;
            }
            while (wanted.size() > size) {
                surplus.add(wanted.removeLast());
            }
        }
        hired.forEach(Worker::begin);
        surplus.forEach(Worker::dismiss);
    }

    @Override
    public void stop() {
        List<Worker> all;
        synchronized (this) {
            stopping = true;
            all = List.copyOf(wanted);
            wanted.clear();
        }
        all.forEach(Worker::dismiss);
        finishIfEmpty(0);
    }

    @Override
    public boolean isStopping() {
        return stopping;
    }

    /** Notes that a dismissed worker has finished. */
    void leave() {
        finishIfEmpty(1);
    }

    /** Returns what completes once the group is stopping and its last worker has left. */
    CompletableFuture<?> finished() {
        return finished;
    }

    private void finishIfEmpty(int leaving) {
        synchronized (this) {
            present -= leaving;
            if (!stopping || present > 0) {
                return;
            }
        }
        finished.complete(true);
    }
}
