package io.pocketbus.internal.processor;

import io.pocketbus.ErrorSource;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.LockKeeper;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for a retry. Each stays locked, with a timer and no thread, and is abandoned when its wait is
 * over. The broker then delivers it again as it would any other, so no copy is sent and a session keeps its order.
 */
final class WaitingMessages {
    private final Pump pump;
    private final int capacity;
    private final Set<Wait> waits = new LinkedHashSet<>();
    private final List<CompletableFuture<Boolean>> awaitingRoom = new ArrayList<>();
    private final CompletableFuture<Boolean> emptied = new CompletableFuture<>();
    private boolean lastWasAdded;
    private boolean stopping;
    private volatile boolean full;

    WaitingMessages(Pump pump, int capacity) {
        this.pump = pump;
        this.capacity = capacity;
    }

    /** Holds the message for the pause, then abandons it with the properties. It is taken even if there is no room. */
    void add(
            ServiceBusReceiver receiver,
            ServiceBusReceivedMessage message,
            Duration pause,
            Map<String, String> properties) {
        Wait wait = new Wait(receiver, message, properties);
        boolean tooLate;
        synchronized (this) {
            waits.add(wait);
            full = waits.size() >= capacity;
            tooLate = stopping;
        }
        wait.begin(tooLate ? Duration.ZERO : pause);
    }

    /** Tells whether workers should receive no more for now. */
    boolean isFull() {
        return full;
    }

    /** Returns what completes when workers may receive again. The caller may cancel it. */
    synchronized CompletableFuture<?> room() {
        CompletableFuture<Boolean> room = new CompletableFuture<>();
        if (full) {
            awaitingRoom.add(room);
        } else {
            room.complete(true);
        }
        return room;
    }

    /** Abandons every message now, and later ones as they come. */
    void endAll() {
        List<Wait> all;
        synchronized (this) {
            stopping = true;
            all = List.copyOf(waits);
        }
        all.forEach(Wait::end);
    }

    /** Returns what completes when no message is left. None may be added after this call. */
    CompletableFuture<?> emptied() {
        boolean empty;
        synchronized (this) {
            lastWasAdded = true;
            empty = waits.isEmpty();
        }
        if (empty) {
            emptied.complete(true);
        }
        return emptied;
    }

    private void remove(Wait wait) {
        List<CompletableFuture<Boolean>> due = new ArrayList<>();
        synchronized (this) {
            waits.remove(wait);
            full = waits.size() >= capacity;
            if (!full) {
                due.addAll(awaitingRoom);
                awaitingRoom.clear();
            }
            if (lastWasAdded && waits.isEmpty()) {
                due.add(emptied);
            }
        }
        due.forEach(future -> future.complete(true));
    }

    /** One message's wait. It ends on a timer's thread, so nothing here blocks or calls a handler directly. */
    private final class Wait {
        private final ServiceBusReceiver receiver;
        private final ServiceBusReceivedMessage message;
        private final Map<String, String> properties;
        private final CompletableFuture<Boolean> over = new CompletableFuture<>();
        private volatile boolean renewalFailed;

        Wait(ServiceBusReceiver receiver, ServiceBusReceivedMessage message, Map<String, String> properties) {
            this.receiver = receiver;
            this.message = message;
            this.properties = properties;
        }

        void begin(Duration pause) {
            if (pause.isZero()) {
                end();
            } else {
                LockKeeper keeper = pump.lockKeeper(() -> {
                    renewalFailed = true;
                    end();
                });
                keeper.watch(Pump.lockCovering(receiver, message), LockKeeper.NO_LIMIT);
                Calls.whenDone(over, keeper::stop);
                Calls.whenDone(over, pump.scheduler.schedule(pause, Scheduler.Phase.TIMEOUT, this::end)::cancel);
            }
            Calls.whenDone(over, () -> abandon(properties));
        }

        void end() {
            over.complete(true);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The callback deals with either outcome.
        private void abandon(Map<String, String> added) {
            try {
                receiver.abandonMessageAsync(message, added).whenComplete((nothing, failure) -> {
                    RuntimeException cause = failure == null ? null : Calls.unwrap(failure);
                    if (Failures.isQuota(cause) && !added.isEmpty()) {
                        // A namespace that is out of memory refuses the properties, but takes the message back.
                        abandon(Map.of());
                    } else {
                        abandoned(cause);
                    }
                });
            } catch (RuntimeException e) {
                abandoned(e);
            }
        }

        private void abandoned(@Nullable RuntimeException failure) {
            boolean expected = Failures.isClosed(failure) || (renewalFailed && Failures.isLockLost(failure));
            if (failure != null && !expected) {
                pump.scheduler.execute(() -> pump.report(failure, ErrorSource.ABANDON, message));
            }
            remove(this);
        }
    }
}
