package io.pocketbus.internal;

import io.pocketbus.ClosedException;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A link that keeps messages ready in a buffer, where their locks and their time to live run on (RCV-6).
 *
 * <p>It calls the back end while it holds its own monitor, so the back end's callback must never take that monitor: it
 * only asks another thread to {@link #pump}.
 */
public final class PrefetchingLink implements ReceiverLink {
    /** Deleted messages are outside the broker's memory budget, so a buffer of them stops filling at this size. */
    private static final long MOST_DELETED_BYTES = 8 << 20;
    /** Their sizes are known only once they are here, so they are asked for a few at a time. */
    private static final int MOST_DELETED_AT_ONCE = 32;

    private final ReceiverLink link;
    private final boolean deletes;
    private final Scheduler scheduler;
    private final Deque<Delivery> buffer = new ArrayDeque<>();
    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private @Nullable CompletableFuture<List<Delivery>> refill;
    private int capacity;
    private long bufferedBytes;
    private int waitersAfterSearch;
    private boolean filling;
    /** False until there is a capacity; until then every call goes straight through. */
    private volatile boolean buffering;

    private record Waiter(CompletableFuture<List<Delivery>> result, int maxCount) {}

    /** Wraps a link. The buffer fills from the first receive on. */
    public PrefetchingLink(ReceiverLink link, ServiceBusReceiveMode mode, int capacity, Scheduler scheduler) {
        deletes = mode == ServiceBusReceiveMode.RECEIVE_AND_DELETE;
        this.link = link;
        this.scheduler = scheduler;
        this.capacity = capacity;
        buffering = capacity > 0;
    }

    /** Changes the buffer's size, from the next receive on. */
    public synchronized void resize(int newCapacity) {
        capacity = newCapacity;
        buffering = buffering || newCapacity > 0;
    }

    /** Returns the buffered messages to the broker, uncounted, and fetches no more until the next receive. */
    public synchronized void releaseBuffer() {
        filling = false;
        if (refill != null) {
            refill.cancel(false);
            absorb(refill);
        }
        if (!buffer.isEmpty()) {
            link.release(List.copyOf(buffer));
            buffer.clear();
            bufferedBytes = 0;
        }
        pump();
    }

    @Override
    public CompletableFuture<List<Delivery>> receive(int maxCount) {
        if (!buffering) {
            return link.receive(maxCount);
        }
        CompletableFuture<List<Delivery>> result = new CompletableFuture<>();
        synchronized (this) {
            filling = true;
            waiters.add(new Waiter(result, maxCount));
            pump();
        }
        return result;
    }

    /**
     * A back end with storage may have taken messages for the buffer and still be syncing that. Calling the refill off
     * brings them in, so that a caller who will not wait is not told that there are none.
     */
    @Override
    public synchronized CompletableFuture<List<Delivery>> poll(int maxCount) {
        CompletableFuture<List<Delivery>> result = receive(maxCount);
        if (!result.isDone() && refill != null) {
            refill.cancel(false);
            pump();
        }
        return result;
    }

    @Override
    public synchronized void release(List<Delivery> deliveries) {
        // A deferred message came by number, so an ordinary receive must not find it in the buffer.
        if (!buffering
                || !filling
                || deliveries.isEmpty()
                || deliveries.get(0).state() == ServiceBusMessageState.DEFERRED) {
            link.release(deliveries);
            return;
        }
        putBack(deliveries);
        pump();
    }

    /** Drops the buffer, as a real client does: its locks run out, and what was deleted on receipt is lost. */
    @Override
    public synchronized void close() {
        filling = false;
        refill = null;
        buffer.clear();
        bufferedBytes = 0;
        if (!waiters.isEmpty()) {
            failWaiters(new ClosedException("The receiver was closed while it waited for a message."));
        }
        link.close();
    }

    @Override
    public CompletableFuture<Void> attach() {
        return link.attach();
    }

    @Override
    public CompletableFuture<List<Delivery>> peek(long fromSequenceNumber, int maxCount) {
        return link.peek(fromSequenceNumber, maxCount);
    }

    @Override
    public CompletableFuture<List<Delivery>> receiveDeferred(List<Long> sequenceNumbers) {
        return link.receiveDeferred(sequenceNumbers);
    }

    @Override
    public CompletableFuture<Integer> deleteMessages(int maxCount, Instant enqueuedBefore) {
        return link.deleteMessages(maxCount, enqueuedBefore);
    }

    @Override
    public CompletableFuture<Void> settle(Delivery delivery, Settlement settlement, @Nullable Transaction transaction) {
        if (buffering && settlement.outcome() == Settlement.Outcome.ABANDON && link.session() != null) {
            // Later messages of the session that were fetched ahead would overtake this one.
            releaseBuffer();
        }
        return link.settle(delivery, settlement, transaction);
    }

    @Override
    public CompletableFuture<Instant> renewLock(Delivery delivery) {
        return link.renewLock(delivery);
    }

    @Override
    public Delivery findLocked(UUID lockToken) {
        return link.findLocked(lockToken);
    }

    @Override
    public @Nullable SessionLock session() {
        return link.session();
    }

    /** Moves messages from the back end to the buffer, and on to the waiters, until nothing more can move. */
    private synchronized void pump() {
        while (true) {
            if (refill != null && refill.isDone()) {
                absorb(refill);
            }
            serveWaiters();
            dropEndedWaiters();
            int awaited = waiters.isEmpty() ? 0 : waiters.element().maxCount();
            long wanted = room() + awaited;
            if (refill != null || wanted <= 0) {
                return;
            }
            refill = requestRefill((int) Math.min(wanted, Integer.MAX_VALUE), Math.max(1, awaited));
            if (!refill.isDone()) {
                Calls.whenDone(refill, () -> scheduler.execute(this::pump));
            }
        }
    }

    private CompletableFuture<List<Delivery>> requestRefill(int maxCount, int enough) {
        try {
            return link.receiveAhead(maxCount, enough);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Returns how many messages to fetch ahead now. */
    private long room() {
        if (!filling || (deletes && bufferedBytes >= MOST_DELETED_BYTES)) {
            return 0;
        }
        return Math.min(capacity - buffer.size(), deletes ? MOST_DELETED_AT_ONCE : Integer.MAX_VALUE);
    }

    /** Drops those at the front. The rest are searched only each time their number doubles, so a call stays cheap. */
    private void dropEndedWaiters() {
        while (!waiters.isEmpty() && waiters.element().result().isDone()) {
            waiters.remove();
        }
        if (waiters.size() > 2 * waitersAfterSearch) {
            waiters.removeIf(waiter -> waiter.result().isDone());
            waitersAfterSearch = waiters.size();
        }
    }

    private void absorb(CompletableFuture<List<Delivery>> finished) {
        refill = null;
        if (finished.isCancelled()) {
            return;
        }
        try {
            List<Delivery> arrived = Calls.await(finished);
            buffer.addAll(arrived);
            bufferedBytes += bytes(arrived);
        } catch (RuntimeException e) {
            // If nobody is waiting, the next receive asks again and meets the failure itself.
            filling = false;
            serveWaiters();
            failWaiters(e);
        }
    }

    private void serveWaiters() {
        while (!buffer.isEmpty() && !waiters.isEmpty()) {
            Waiter waiter = waiters.remove();
            List<Delivery> share = new ArrayList<>();
            while (share.size() < waiter.maxCount() && !buffer.isEmpty()) {
                share.add(buffer.remove());
            }
            bufferedBytes -= bytes(share);
            if (!waiter.result().complete(share)) {
                putBack(share);
            }
        }
    }

    private void failWaiters(RuntimeException failure) {
        while (!waiters.isEmpty()) {
            waiters.remove().result().completeExceptionally(failure);
        }
    }

    private void putBack(List<Delivery> deliveries) {
        for (int i = deliveries.size() - 1; i >= 0; i--) {
            buffer.addFirst(deliveries.get(i));
        }
        bufferedBytes += bytes(deliveries);
    }

    private static long bytes(List<Delivery> deliveries) {
        long bytes = 0;
        for (Delivery delivery : deliveries) {
            bytes += delivery.message().sizeInBytes();
        }
        return bytes;
    }
}
