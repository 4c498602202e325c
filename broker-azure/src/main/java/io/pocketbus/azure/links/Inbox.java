package io.pocketbus.azure.links;

import io.pocketbus.ClosedException;
import io.pocketbus.azure.messages.AzureDelivery;
import io.pocketbus.spi.Delivery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Matches the messages of one link with the receives that wait for them. Its monitor guards its subclasses too.
 *
 * <p>An open link cannot take back credit, so messages may come after a receive has timed out. That is why
 * receive-and-delete takes a lock too, and completes a message only once a caller is there to take it.
 */
abstract class Inbox {
    /** Bounds the credit that can be left over when a receive ends. */
    private static final int MOST_CREDIT = 256;

    /** A receive that could take more ends when a pause brings nothing new, or after so many pauses. */
    static final int MOST_PAUSES = 10;

    final Settler settler;
    final boolean deleting;
    final Deque<Receive> waiting = new ArrayDeque<>();

    /** Locked messages that no receive has taken yet. */
    final Queue<AzureDelivery> arrived = bySequenceNumber();

    private final Queue<AzureDelivery> deletedUnread = bySequenceNumber();
    boolean closed;

    /** Whether the last receive was a prefetch buffer's, which takes the first messages and comes back for the rest. */
    boolean willBeAskedAgain;

    Inbox(Settler settler, boolean deleting) {
        this.settler = settler;
        this.deleting = deleting;
    }

    /** Acts on a change in the waiting receives or the arrived messages. */
    abstract void update();

    /** Completes when the link brings no more messages that were asked for on behalf of this receive. */
    abstract CompletableFuture<?> stopFetchingFor(Receive receive);

    /** Ends the waiting receives and detaches the link. Completes, and never fails, when it can take no message. */
    abstract CompletableFuture<?> detach();

    /** Waits for up to {@code maxCount} messages, but not once there are {@code enough}. */
    synchronized CompletableFuture<List<Delivery>> receive(int maxCount, int enough) {
        if (closed) {
            throw closedFailure();
        }
        Receive receive = new Receive(maxCount, enough);
        willBeAskedAgain = enough < maxCount;
        waiting.add(receive);
        serve(false);
        update();
        return receive;
    }

    /** Takes back messages that were handed over but never read, as those of a prefetch buffer. */
    final synchronized void takeBack(List<AzureDelivery> deliveries) {
        (deleting ? deletedUnread : arrived).addAll(deliveries);
        willBeAskedAgain = false;
        serve(false);
        update();
        if (closed) {
            reportLost();
        }
    }

    /** As {@link #detach}, and refuses further receives. */
    final synchronized CompletableFuture<?> close() {
        closed = true;
        reportLost();
        return detach();
    }

    /** Returns how many more messages the waiting receives would take. */
    final int shortfall() {
        long wanted = 0;
        for (Receive receive : waiting) {
            wanted += receive.maxCount;
            if (wanted >= MOST_CREDIT) {
                break;
            }
        }
        return (int) Math.min(wanted, MOST_CREDIT) - arrived.size();
    }

    /** Hands messages to the receives in turn, for as long as each can have enough or, if told, any. */
    void serve(boolean evenIfShort) {
        for (Receive first = waiting.peek(); first != null; first = waiting.peek()) {
            if (!deletedUnread.isEmpty()) {
                waiting.remove().complete(List.copyOf(take(deletedUnread, first.maxCount)));
            } else if (arrived.size() >= (evenIfShort ? 1 : Math.min(first.enough, MOST_CREDIT))) {
                waiting.remove().give(take(arrived, first.maxCount));
            } else {
                return;
            }
        }
    }

    final void failWaiting(RuntimeException failure) {
        take(waiting, Integer.MAX_VALUE).forEach(receive -> receive.completeExceptionally(failure));
    }

    static ClosedException closedFailure() {
        return new ClosedException("The receiver is closed. Get a new one from the client.");
    }

    static <T> List<T> take(Queue<T> from, int most) {
        List<T> taken = new ArrayList<>();
        while (taken.size() < most && !from.isEmpty()) {
            taken.add(from.remove());
        }
        return taken;
    }

    private void reportLost() {
        if (!deletedUnread.isEmpty()) {
            LoggerFactory.getLogger(Inbox.class)
                    .warn(
                            "A receive-and-delete receiver closed with {} prefetched messages unread. They are lost."
                                    + " Peek-lock mode would have kept them.",
                            deletedUnread.size());
            deletedUnread.clear();
        }
    }

    private static Queue<AzureDelivery> bySequenceNumber() {
        return new PriorityQueue<>(Comparator.comparingLong(AzureDelivery::sequenceNumber));
    }

    /** A caller's wait for messages. */
    final class Receive extends CompletableFuture<List<Delivery>> {
        private final int maxCount;
        private final int enough;
        private @Nullable List<Delivery> beingDeleted;

        private Receive(int maxCount, int enough) {
            this.enough = enough;
            this.maxCount = maxCount;
        }

        boolean wantsSeveral() {
            return enough > 1;
        }

        private void give(List<AzureDelivery> deliveries) {
            List<Delivery> result = List.copyOf(deliveries);
            if (deleting) {
                beingDeleted = result;
                var unused = settler.delete(deliveries).thenRun(() -> complete(result));
            } else {
                complete(result);
            }
        }

        /** Fails if messages come meanwhile or are already being deleted, and the caller then gets them. */
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            stopFetchingFor(this).join();
            synchronized (Inbox.this) {
                if (beingDeleted != null) {
                    complete(beingDeleted);
                }
                boolean cancelled = super.cancel(mayInterruptIfRunning);
                if (waiting.remove(this)) {
                    willBeAskedAgain = false;
                    serve(false);
                    update();
                }
                return cancelled;
            }
        }
    }
}
