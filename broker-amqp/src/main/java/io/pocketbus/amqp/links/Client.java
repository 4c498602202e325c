package io.pocketbus.amqp.links;

import io.pocketbus.SessionLockLostException;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.amqp.messages.OutgoingMessages;
import io.pocketbus.amqp.messages.ValueReader;
import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.core.Tier;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.jspecify.annotations.Nullable;

/** What the links of one AMQP connection share: the way to the broker, the grants, the transactions and a budget. */
public final class Client {
    /** What a link, an AMQP session or a transaction is charged, beyond the frame that made it. */
    public static final int OVERHEAD_BYTES = 4 * 1024;

    private static final int MB = 1024 * 1024;

    final Set<ConsumerLink> consumers = new LinkedHashSet<>();
    final Set<OutgoingLink> stalled = new LinkedHashSet<>();
    final FrameSocket socket;
    final Scheduler scheduler;
    final UnflushedDeliveries unflushed;

    private final Connection broker;
    private final Grants grants;
    private final int largestTransfer;
    private final Transactions transactions = new Transactions(this);
    private final ValueReader reader = new ValueReader();
    private byte[] frame = {};
    private long heldBytes;

    /** Creates the state of a new connection to a namespace of that tier. */
    public Client(FrameSocket socket, Connection broker, Tier tier, AccessPolicy policy) {
        this.socket = socket;
        this.broker = broker;
        scheduler = broker.scheduler();
        grants = new Grants(policy);
        largestTransfer = tier == Tier.PREMIUM ? 101 * MB : 2 * MB;
        unflushed = new UnflushedDeliveries(socket);
    }

    /** Returns the connection to the namespace. */
    public Connection broker() {
        return broker;
    }

    /** Returns what the client's tokens allow. */
    public Grants grants() {
        return grants;
    }

    /** Returns the client's open transactions. */
    public Transactions transactions() {
        return transactions;
    }

    /** Returns this connection's reader of values. */
    public ValueReader reader() {
        return reader;
    }

    /** Returns a size that no transfer which the tier could accept reaches. */
    public int largestTransfer() {
        return largestTransfer;
    }

    /** Returns the frame that is being handled. */
    public byte[] frame() {
        return frame;
    }

    /** Notes the frame that is about to be handled. */
    public void frame(byte[] value) {
        frame = value;
    }

    /** Returns a lock's deadline for a client that reads the real clock: the real now plus the time that remains. */
    public Instant onRealClock(Instant deadline) {
        return scheduler.isVirtual() ? Instant.now().plus(Duration.between(scheduler.now(), deadline)) : deadline;
    }

    /** Encodes a message that was received or peeked. */
    public ProtonBuffer encode(Delivery delivery, boolean withBody) {
        Instant lockedUntil = delivery.lockedUntil();
        if (lockedUntil != null) {
            return OutgoingMessages.delivery(delivery, onRealClock(lockedUntil), withBody);
        }
        // A session's message has no deadline of its own, but the Java SDK fails on a deferred one without any.
        return OutgoingMessages.delivery(delivery, delivery.lockToken() == null ? null : DotNet.LAST_SECOND, withBody);
    }

    /**
     * Returns the link through which this connection holds a session.
     *
     * @throws SessionLockLostException if it has none
     */
    public ReceiverLink sessionLink(EntityPath path, String sessionId) {
        ReceiverLink newest = null;
        for (ConsumerLink consumer : consumers) {
            ReceiverLink link = consumer.linkToSession(path, sessionId);
            newest = link != null ? link : newest;
        }
        if (newest == null) {
            throw new SessionLockLostException("This connection holds no lock on the session '" + sessionId + "' of '"
                    + path + "'. Accept the session again.");
        }
        return newest;
    }

    /** Lets consumers notice that locks have ended other than through their links. */
    public void locksMayHaveEnded() {
        consumers.forEach(ConsumerLink::forgetEndedLocks);
    }

    /** Lets the links go on that had to wait for the socket or for their session's window. */
    public void resumeLinks() {
        if (!stalled.isEmpty() && !socket.isCongested()) {
            List<OutgoingLink> links = List.copyOf(stalled);
            stalled.clear();
            links.forEach(OutgoingLink::resume);
        }
    }

    /** Gives back the messages that never left this process. The socket has closed. */
    public void releaseUnsent() {
        consumers.forEach(ConsumerLink::stopFeed);
        unflushed.releaseAll();
    }

    /** Counts memory held for the peer, and cuts it off once that is more than any client needs. */
    public void hold(long bytes) {
        long budget = grants.any() ? 32L * MB + 2L * largestTransfer : MB;
        if (bytes > 0 && heldBytes > budget) {
            socket.abort(
                    "amqp:resource-limit-exceeded",
                    "The connection holds more than " + budget / MB + " MB in links, unsettled messages and"
                            + " unread replies. Settle what it receives, and close the links that it no longer needs.");
        }
        heldBytes += bytes;
    }

    /** Returns a future that completes as the given one does, but on the I/O thread. */
    public <T extends @Nullable Object> CompletableFuture<T> onLoop(CompletableFuture<T> future) {
        if (future.isDone()) {
            return future;
        }
        CompletableFuture<T> here = new CompletableFuture<>();
        whenDone(future, () -> {
            try {
                here.complete(future.join());
            } catch (CompletionException e) {
                here.completeExceptionally(e);
            }
        });
        return here;
    }

    /** Makes a call to the broker, and gives its result or failure on the I/O thread: at once, if it has one. */
    public <T extends @Nullable Object> void call(
            Supplier<CompletableFuture<T>> operation, Consumer<T> onSuccess, Consumer<Failure> onFailure) {
        T result;
        try {
            CompletableFuture<T> future = operation.get();
            if (!future.isDone()) {
                whenDone(future, () -> call(() -> future, onSuccess, onFailure));
                return;
            }
            result = future.join();
        } catch (RuntimeException e) {
            onFailure.accept(Failure.of(e));
            return;
        }
        onSuccess.accept(result);
    }

    /**
     * Runs the task on the I/O thread once the future is done, unless it was cancelled. Futures complete under the
     * engine's lock, so all that happens there is queueing; the activity keeps the namespace busy meanwhile.
     */
    void whenDone(CompletableFuture<?> future, Runnable task) {
        var unused = future.whenComplete((result, failure) -> {
            if (!(failure instanceof CancellationException)) {
                Scheduler.Activity queued = scheduler.beginActivity();
                if (!socket.loop().execute(() -> queued.run(() -> socket.guard(task)))) {
                    queued.end();
                }
            }
        });
    }

    EventLoop.Timer schedule(long delayMillis, Runnable task) {
        return socket.loop().schedule(delayMillis, () -> socket.guard(task));
    }
}
