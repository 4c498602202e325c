package io.pocketbus.core.trace;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.engine.Events;
import io.pocketbus.core.engine.Report;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries events to user code, in order and outside the namespace's lock. Those that wait count against the memory
 * budget, so a listener that falls far behind makes sends fail rather than lose events or fill the heap.
 */
public final class Listener implements Events.Sink, ListenerRegistration {
    private final Events events;
    private final Executor executor;
    private final Consumer<? super BrokerEvent> consumer;
    private ReportQueue waiting = new ReportQueue();
    private boolean draining;

    private Listener(Events events, Executor executor, Consumer<? super BrokerEvent> consumer) {
        this.events = events;
        this.executor = executor;
        this.consumer = consumer;
    }

    /** Starts passing events to the consumer. */
    public static ListenerRegistration register(
            Events events, Executor executor, Consumer<? super BrokerEvent> consumer) {
        Listener listener = new Listener(events, executor, consumer);
        events.add(listener);
        return listener;
    }

    /** Returns a consumer that logs each event at debug level. */
    public static Consumer<BrokerEvent> logging(String namespace) {
        Logger log = LoggerFactory.getLogger("io.pocketbus.events");
        return event -> log.debug("[{}] {}", namespace, event);
    }

    @Override
    public synchronized void accept(Report report) {
        long before = waiting.weight();
        waiting.add(report);
        events.charge(waiting.weight() - before);
        if (!draining) {
            draining = true;
            executor.execute(this::drain);
        }
    }

    @Override
    public boolean isPrompt() {
        return true;
    }

    @Override
    public void reset() {}

    @Override
    public void close() {
        events.remove(this);
    }

    private void drain() {
        for (ReportQueue batch = takeWaiting(); batch != null; batch = takeWaiting()) {
            for (Report report : batch.toList()) {
                report.events().forEach(this::deliver);
            }
            events.refund(batch.weight());
        }
    }

    private synchronized @Nullable ReportQueue takeWaiting() {
        draining = !waiting.isEmpty();
        if (!draining) {
            return null;
        }
        ReportQueue batch = waiting;
        waiting = new ReportQueue();
        return batch;
    }

    private void deliver(BrokerEvent event) {
        try {
            consumer.accept(event);
        } catch (Throwable e) {
            LoggerFactory.getLogger(Listener.class).warn("A listener failed on: {}", event, e);
        }
    }
}
