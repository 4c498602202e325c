package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import io.pocketbus.ClosedException;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.azure.messages.AzureDelivery;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;

/**
 * Matches the messages of one link with the receives that wait for them.
 *
 * <p>An open link cannot take back credit, so messages keep coming after a receive has timed out. They are released, which
 * counts no delivery and lets another receiver have them; in a session, where no other can, they wait for the next
 * receive. For the same reason receive-and-delete takes a lock too, and completes a message once a caller is there.
 */
final class Inbox {
    /** Bounds the credit that can be left over, and with it how often a message is released. */
    private static final int MOST_CREDIT = 256;

    /** A receive that could take more ends when nothing has come for this long, or after so many such pauses. */
    private static final Duration QUIET = Duration.ofMillis(20);

    private static final int MOST_PAUSES = 25;

    /** The link's side of an inbox. */
    interface Source {
        Flux<ServiceBusReceivedMessage> messages();

        AzureDelivery translate(ServiceBusReceivedMessage message);

        /** Unlocks the message. Never fails. */
        CompletableFuture<?> unlock(AzureDelivery delivery);

        /** Completes the messages. Never fails. */
        CompletableFuture<?> delete(List<AzureDelivery> deliveries);
    }

    private final Source source;
    private final Scheduler scheduler;
    private final boolean deleting;
    private final @Nullable AzureSession session;

    private final Deque<Receive> waiting = new ArrayDeque<>();
    private final Queue<AzureDelivery> arrived = bySequenceNumber();
    private final Queue<AzureDelivery> deletedUnread = bySequenceNumber();
    private final Queue<Long> releasing = new PriorityQueue<>();
    private @Nullable Feed feed;
    private boolean gathering;
    private boolean closed;

    Inbox(Source source, Scheduler scheduler, boolean deleting, @Nullable AzureSession session) {
        this.source = source;
        this.scheduler = scheduler;
        this.deleting = deleting;
        this.session = session;
    }

    synchronized CompletableFuture<List<Delivery>> receive(int maxCount) {
        if (closed) {
            throw closedFailure();
        }
        if (session != null) {
            session.checkHeld();
        }
        Receive receive = new Receive(maxCount);
        waiting.add(receive);
        listen();
        pump(false);
        return receive;
    }

    /** Opens the link without asking for a message. */
    synchronized void listen() {
        if (feed == null) {
            Feed started = new Feed();
            feed = started;
            Flux.defer(source::messages).subscribe(started);
        }
    }

    /** Takes back messages that were handed over but never read. */
    synchronized void takeBack(List<AzureDelivery> deliveries) {
        if (deleting) {
            deletedUnread.addAll(deliveries);
        } else {
            deliveries.forEach(this::release);
        }
        if (closed) {
            reportLost();
        } else {
            pump(false);
        }
    }

    /** Releases what a session holds for later, so that an abandoned message comes first again. */
    synchronized void releaseArrived() {
        take(arrived, Integer.MAX_VALUE).forEach(this::release);
        askForMore();
    }

    synchronized void close() {
        closed = true;
        failWaiting(closedFailure());
        releaseArrived();
        reportLost();
    }

    /** Tells whether no message can still come, and none is on its way back. */
    synchronized boolean isAtRest() {
        return (feed == null || feed.credit == 0) && releasing.isEmpty();
    }

    /** Takes note of credit that the service has given up unused. */
    synchronized void creditReturned(int count) {
        if (feed != null) {
            feed.credit -= count;
        }
    }

    /** Detaches the link, after {@link #close} and once nothing is being settled on it. */
    synchronized void detach() {
        if (feed != null) {
            feed.dispose();
        }
    }

    private synchronized void onMessage(Feed from, ServiceBusReceivedMessage message) {
        from.credit--;
        AzureDelivery delivery = source.translate(message);
        Long earliestReleasing = releasing.peek();
        // Handing it over would let it overtake one that is on its way back.
        if (closed || (earliestReleasing != null && earliestReleasing < delivery.sequenceNumber())) {
            release(delivery);
        } else {
            arrived.add(delivery);
            pump(false);
        }
    }

    /** The next receive opens a new link, except in a session, whose lock ends with its link. */
    private synchronized void onEnd(@Nullable Throwable failure) {
        feed = null;
        pump(true);
        if (session != null) {
            arrived.clear();
            failWaiting(session.lose(failure));
        } else {
            failWaiting(failure == null ? closedFailure() : Failures.translate(failure));
        }
    }

    private void pump(boolean evenIfShort) {
        for (Receive first = waiting.peek(); first != null; first = waiting.peek()) {
            if (!deletedUnread.isEmpty()) {
                waiting.remove().complete(List.copyOf(take(deletedUnread, first.maxCount)));
            } else if (arrived.isEmpty()) {
                break;
            } else if (evenIfShort || arrived.size() >= Math.min(first.maxCount, MOST_CREDIT)) {
                waiting.remove().serve(take(arrived, first.maxCount));
            } else {
                gather();
                break;
            }
        }
        if (waiting.isEmpty() && session == null) {
            releaseArrived();
        } else {
            askForMore();
        }
    }

    private void gather() {
        if (!gathering) {
            gathering = true;
            pauseForMore(1);
        }
    }

    private void pauseForMore(int pauses) {
        int before = arrived.size();
        scheduler.scheduleInRealTime(QUIET, () -> {
            synchronized (this) {
                if (arrived.size() > before && pauses < MOST_PAUSES) {
                    pauseForMore(pauses + 1);
                } else {
                    gathering = false;
                    pump(true);
                }
            }
        });
    }

    private void askForMore() {
        Feed current = feed;
        if (current == null || !releasing.isEmpty()) {
            return;
        }
        long wanted = 0;
        for (Receive receive : waiting) {
            wanted += receive.maxCount;
            if (wanted >= MOST_CREDIT) {
                break;
            }
        }
        long missing = Math.min(wanted, MOST_CREDIT) - arrived.size() - current.credit;
        if (missing > 0) {
            current.credit += missing;
            current.request(missing);
        }
    }

    private void release(AzureDelivery delivery) {
        Long number = delivery.sequenceNumber();
        releasing.add(number);
        var unused = source.unlock(delivery).thenRun(() -> {
            synchronized (this) {
                releasing.remove(number);
                askForMore();
            }
        });
    }

    private void failWaiting(RuntimeException failure) {
        take(waiting, Integer.MAX_VALUE).forEach(receive -> receive.completeExceptionally(failure));
    }

    private void reportLost() {
        if (!deletedUnread.isEmpty()) {
            LoggerFactory.getLogger(Inbox.class)
                    .warn(
                            "A receive-and-delete receiver closed with {} deleted messages unread. They are lost."
                                    + " Peek-lock mode would have kept them.",
                            deletedUnread.size());
            deletedUnread.clear();
        }
    }

    private static <T> List<T> take(Queue<T> from, int most) {
        List<T> taken = new ArrayList<>();
        while (taken.size() < most && !from.isEmpty()) {
            taken.add(from.remove());
        }
        return taken;
    }

    private static Queue<AzureDelivery> bySequenceNumber() {
        return new PriorityQueue<>(Comparator.comparingLong(AzureDelivery::sequenceNumber));
    }

    private static IllegalStateException closedFailure() {
        return new ClosedException("The receiver is closed. Get a new one from the client.");
    }

    private final class Receive extends CompletableFuture<List<Delivery>> {
        final int maxCount;
        private @Nullable List<Delivery> beingDeleted;

        Receive(int maxCount) {
            this.maxCount = maxCount;
        }

        void serve(List<AzureDelivery> deliveries) {
            List<Delivery> result = List.copyOf(deliveries);
            if (deleting) {
                beingDeleted = result;
                var unused = source.delete(deliveries).thenRun(() -> complete(result));
            } else {
                complete(result);
            }
        }

        /** Once deletion has begun it is too late, so the caller gets the messages instead. */
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            synchronized (Inbox.this) {
                if (beingDeleted != null) {
                    complete(beingDeleted);
                }
                boolean cancelled = super.cancel(mayInterruptIfRunning);
                if (waiting.remove(this)) {
                    pump(false);
                }
                return cancelled;
            }
        }
    }

    private final class Feed extends BaseSubscriber<ServiceBusReceivedMessage> {
        long credit;

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            // The default would ask for every message there is.
        }

        @Override
        protected void hookOnNext(ServiceBusReceivedMessage message) {
            onMessage(this, message);
        }

        @Override
        protected void hookOnError(Throwable failure) {
            onEnd(failure);
        }

        @Override
        protected void hookOnComplete() {
            onEnd(null);
        }
    }
}
