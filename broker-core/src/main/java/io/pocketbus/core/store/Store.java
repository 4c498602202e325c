package io.pocketbus.core.store;

import io.pocketbus.core.StorageException;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Journal;
import io.pocketbus.spi.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The journal of a namespace with storage. Operations gather here, numbered. One thread writes and syncs whatever has
 * gathered, and then releases the answers that waited for it, so the more callers there are, the more share a sync. No
 * other thread touches the files, since interrupting a thread closes the file that it is using.
 */
public final class Store implements Journal {
    private final Disk disk;
    private final Log log;
    private final Queue<Effect> recovered;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

    // Guarded by the namespace's lock.
    private List<Effect> recorded = new ArrayList<>();
    private boolean awaited;

    // Changed under this object's monitor.
    private List<Effect> gathered = new ArrayList<>();
    private final Queue<HeldAnswer<?>> held = new ArrayDeque<>();
    private Scheduler.@Nullable Activity activity;
    private volatile long committed;
    private volatile long durable;
    private volatile boolean closing;
    private volatile @Nullable StorageException failure;

    /** The last operation that an answer has to wait for, which may be the one that is under way. */
    private volatile long wanted;

    private @Nullable Thread writer;
    private @Nullable Scheduler scheduler;

    private Store(Disk disk, Recovery.Result recovery) {
        this.disk = disk;
        log = recovery.log();
        recovered = recovery.effects();
    }

    /**
     * Reads a directory, which the store then owns, even if this fails.
     *
     * @throws StorageException if it is damaged, of a newer format, or cannot be read
     */
    public static Store open(Disk disk, Tuning tuning) {
        Store store = null;
        try {
            store = new Store(disk, Recovery.recover(disk, tuning));
            return store;
        } catch (IOException e) {
            throw new StorageException(
                    "Cannot open the storage in " + disk.pathOf("") + ": " + e + ". Check the disk's"
                            + " free space and the files' permissions.",
                    e);
        } finally {
            if (store == null) {
                free(disk);
            }
        }
    }

    /** Returns the effects that rebuild the namespace. Take each one out, so that it does not stay in the heap. */
    public Queue<Effect> recovered() {
        return recovered;
    }

    /** Starts writing. Until now nothing has been written, so a namespace that could not be rebuilt changes nothing. */
    public synchronized void start(Owner owner, Scheduler scheduler, String namespace) {
        this.scheduler = scheduler;
        writer = new Thread(() -> write(owner), "pocketbus-" + namespace + "-storage");
        writer.setDaemon(true);
        writer.start();
    }

    @Override
    public boolean isOn() {
        return true;
    }

    @Override
    public void record(Effect effect) {
        recorded.add(effect);
        if (!awaited) {
            awaited = true;
            wanted = committed + 1;
        }
    }

    @Override
    public void recordLazily(Effect effect) {
        recorded.add(effect);
    }

    @Override
    public boolean isAwaited() {
        return awaited;
    }

    @Override
    public long currentOperation() {
        return committed + 1;
    }

    @Override
    public boolean isDurable(long operation) {
        return operation <= durable;
    }

    @Override
    public void commit() {
        if (awaited) {
            gather();
            LockSupport.unpark(writer);
        }
    }

    @Override
    public void discard() {
        recorded.clear();
        awaited = false;
        wanted = committed;
    }

    private synchronized void gather() {
        if (failure == null) {
            gathered.addAll(recorded);
            // Virtual time must not move on while a message is on its way to a receiver.
            if (activity == null && scheduler != null) {
                activity = scheduler.beginActivity();
            }
        }
        recorded = new ArrayList<>();
        awaited = false;
        committed = committed + 1;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the held answer.
    public <T extends @Nullable Object> CompletableFuture<T> whenDurable(CompletableFuture<T> answer) {
        if (answer.isDone() && wanted <= durable) {
            return answer;
        }
        HeldAnswer<T> heldAnswer = new HeldAnswer<>(answer);
        answer.whenComplete((value, refusal) -> {
            if (answer.isCancelled() || !hold(heldAnswer)) {
                heldAnswer.release();
            }
        });
        return heldAnswer;
    }

    /** Returns false if the answer has nothing to wait for. */
    private boolean hold(HeldAnswer<?> answer) {
        StorageException failed;
        synchronized (this) {
            answer.operation = wanted;
            failed = failure;
            if (answer.operation <= durable) {
                return false;
            } else if (failed == null) {
                return held.add(answer);
            }
        }
        answer.completeExceptionally(failed);
        return true;
    }

    @Override
    public void awaitDurable() {
        try {
            whenDurable(CompletableFuture.completedFuture(true)).join();
        } catch (CompletionException e) {
            requireWorking();
        }
    }

    @Override
    public boolean hasFailed() {
        return failure != null;
    }

    @Override
    public void requireWorking() {
        StorageException failed = failure;
        if (failed != null) {
            throw new StorageException(String.valueOf(failed.getMessage()), failed.getCause());
        }
    }

    @Override
    public void close() {
        Thread thread;
        synchronized (this) {
            thread = writer;
            if (closing) {
                return;
            }
            closing = true;
        }
        if (thread == null) {
            free(log);
            free(disk);
        } else {
            LockSupport.unpark(thread);
            stopped.join();
        }
    }

    private void write(Owner owner) {
        try {
            writeUntilClosed(owner);
        } catch (IOException | RuntimeException | Error e) {
            owner.storageFailed(fail(e));
            // The directory stays locked until the namespace is closed, as it does when nothing has failed.
            while (!closing) {
                pause();
            }
        } finally {
            free(log);
            free(disk);
            stopped.complete(true);
        }
    }

    private void writeUntilClosed(Owner owner) throws IOException {
        while (true) {
            boolean last = closing;
            long written = durable < committed ? append(takeGathered()) : durable;
            // Before the answers, so that a caller who empties the namespace and closes it leaves small files.
            if (log.needsSnapshot()) {
                written = Math.max(written, beginSnapshot(owner));
            }
            if (written > durable) {
                release(written);
            }
            if (log.isWritingSnapshot()) {
                log.continueSnapshot();
            } else if (last) {
                log.trim();
                return;
            } else if (durable == committed && !closing) {
                pause();
            }
        }
    }

    private void pause() {
        // An interrupt means nothing here, and would close the file at the next write.
        LockSupport.park(this);
        Thread.interrupted();
    }

    /** The effects of some whole operations, up to the numbered one. */
    private record Group(List<Effect> effects, long lastOperation) {}

    private synchronized Group takeGathered() {
        Group group = new Group(gathered, committed);
        gathered = new ArrayList<>();
        return group;
    }

    /** Returns the last operation that it had to write first, or 0 if the namespace has closed and there is no state. */
    private long beginSnapshot(Owner owner) throws IOException {
        record Cut(Group before, List<Effect> state) {}
        List<Cut> cuts = new ArrayList<>();
        owner.describe(state -> {
            gather();
            cuts.add(new Cut(takeGathered(), state));
        });
        if (cuts.isEmpty()) {
            return 0;
        }
        long written = append(cuts.get(0).before());
        log.beginSnapshot(cuts.get(0).state());
        return written;
    }

    private long append(Group group) throws IOException {
        log.append(group.effects());
        return group.lastOperation();
    }

    /** Answers the calls that waited for the operations up to this one. */
    private void release(long operation) {
        List<HeldAnswer<?>> answers = new ArrayList<>();
        Scheduler.Activity finished = null;
        synchronized (this) {
            durable = operation;
            while (!held.isEmpty() && held.element().operation <= durable) {
                answers.add(held.remove());
            }
            if (durable == committed) {
                finished = activity;
                activity = null;
            }
        }
        answers.forEach(HeldAnswer::release);
        if (finished != null) {
            finished.end();
        }
    }

    /** A second sync can succeed although the data of the first is gone, so nothing is ever tried again. */
    private StorageException fail(Throwable cause) {
        StorageException failed = new StorageException(
                "Writing to " + disk.pathOf("") + " failed: " + cause + ". All"
                        + " that was acknowledged is safe, and the calls that were under way may or may not have taken effect."
                        + " Free some space or mend the disk, then close this namespace and build it again.",
                cause);
        List<HeldAnswer<?>> answers;
        synchronized (this) {
            failure = failed;
            gathered = new ArrayList<>();
            answers = List.copyOf(held);
            held.clear();
            if (activity != null) {
                activity.end();
            }
        }
        answers.forEach(answer -> answer.completeExceptionally(failed));
        LoggerFactory.getLogger(Store.class).error(failed.getMessage(), cause);
        return failed;
    }

    private static void free(Closeable files) {
        try {
            files.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(Store.class)
                    .warn("A storage file could not be closed. Its content had been synced.", e);
        }
    }
}
