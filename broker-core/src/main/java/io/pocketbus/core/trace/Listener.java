package io.pocketbus.core.trace;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.engine.EventStream;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.core.runtime.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries events to user code, in order and outside the namespace's lock. Those that wait count against the memory
 * budget, so a listener that falls far behind makes sends fail. Only if that cannot stop its backlog from growing does it
 * miss events, which a warning and a gap in their numbers show.
 */
public final class Listener implements Events.Sink, ListenerRegistration {
    /** Refusals are passed over while the backlog is more than one part in this many of the budget. */
    private static final int BACKLOG_SHARE = 16;

    /** Memory is given back in steps of this size, each of which is an operation. */
    private static final long REFUND_STEP = 64 * 1024;

    private final EventStream events;
    private final Executor executor;
    private final Consumer<? super BrokerEvent> consumer;
    private final ReportQueue waiting = new ReportQueue();
    private boolean draining;

    /** The weight of the reports that have been taken from the queue and not yet refunded. */
    private long taken;

    private Listener(EventStream events, Executor executor, Consumer<? super BrokerEvent> consumer) {
        this.events = events;
        this.executor = executor;
        this.consumer = consumer;
    }

    /** Starts passing events to the consumer. */
    public static ListenerRegistration register(
            EventStream events, Executor executor, Consumer<? super BrokerEvent> consumer) {
        Listener listener = new Listener(events, executor, consumer);
        events.addListener(listener);
        return listener;
    }

    /** Returns a consumer that logs each event at debug level. */
    public static Consumer<BrokerEvent> logging(String namespace) {
        Logger log = LoggerFactory.getLogger("io.pocketbus.events");
        return event -> log.debug("[{}] {}", namespace, event);
    }

    @Override
    public synchronized void accept(Report report) {
        if (isTooFarBehindFor(report)) {
            events.warnings()
                    .warn(
                            "listener",
                            () -> "A listener is so far behind that the memory budget is spent, and it"
                                    + " misses events. Make it faster, or hand its work to a queue of your own.");
            return;
        }
        long before = waiting.weight();
        waiting.add(report);
        events.memory().add(waiting.weight() - before);
        if (!draining) {
            draining = true;
            executor.execute(this::drain);
        }
    }

    @Override
    public void reset() {}

    @Override
    public void close() {
        events.removeListener(this);
    }

    /** A refused send still makes an event, and receiving is never refused, so the budget alone bounds neither. */
    private boolean isTooFarBehindFor(Report report) {
        MemoryBudget.Account memory = events.memory();
        if (waiting.weight() + taken <= memory.limit() / BACKLOG_SHARE || report.count() == 0) {
            return false;
        }
        boolean refusal =
                report instanceof Report.Single single && single.event().kind() == Kind.REFUSED;
        return refusal ? !memory.hasRoomFor(ReportQueue.weigh(report, null)) : memory.isAtCeiling();
    }

    private void drain() {
        for (List<Report> batch = takeBatch(); !batch.isEmpty(); batch = takeBatch()) {
            for (Report report : batch) {
                report.events().forEach(this::deliver);
            }
            events.refund(takenWeight());
        }
    }

    private synchronized List<Report> takeBatch() {
        List<Report> batch = new ArrayList<>();
        long before = waiting.weight();
        while (!waiting.isEmpty() && before - waiting.weight() < REFUND_STEP) {
            batch.add(waiting.removeOldest());
        }
        taken = before - waiting.weight();
        draining = !batch.isEmpty();
        return batch;
    }

    private synchronized long takenWeight() {
        return taken;
    }

    private void deliver(BrokerEvent event) {
        try {
            consumer.accept(event);
        } catch (Throwable e) {
            LoggerFactory.getLogger(Listener.class).warn("A listener failed on: {}", event, e);
        }
    }
}
