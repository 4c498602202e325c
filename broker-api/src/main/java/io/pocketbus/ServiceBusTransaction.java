package io.pocketbus;

import io.pocketbus.internal.Calls;
import io.pocketbus.spi.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends and settlements that take effect together or not at all. Pass it to the senders and receivers of the client
 * that began it, then {@link #commit()}. It times out two minutes after its first operation.
 */
public final class ServiceBusTransaction implements AutoCloseable {
    private final ServiceBusClient client;
    private final Transaction work;
    /** They count as settled only after a commit, since a rollback leaves them locked (TXN-3). */
    private final List<ServiceBusReceivedMessage> settling = new ArrayList<>();

    private boolean finished;

    ServiceBusTransaction(ServiceBusClient client, Transaction work) {
        this.client = client;
        this.work = work;
    }

    /**
     * Applies all of the work. If it fails, none was applied; either way the transaction is finished.
     *
     * @throws ServiceBusException if a lock was lost, the transaction timed out or the broker refuses a send
     * @throws IllegalStateException if the transaction is already finished
     */
    public void commit() {
        List<ServiceBusReceivedMessage> messages = finish();
        markSettled(work.commit(), messages);
    }

    /** As {@link #commit()}, without blocking. */
    public CompletableFuture<Void> commitAsync() {
        List<ServiceBusReceivedMessage> messages = finish();
        return Calls.async(client.connection().scheduler(), work::commit, commit -> markSettled(commit, messages));
    }

    /**
     * Forgets the work. Messages that it would have settled stay locked, and can be settled again.
     *
     * @throws IllegalStateException if the transaction is already finished
     */
    public void rollback() {
        finish();
        Calls.await(work.rollback());
    }

    /** As {@link #rollback()}, without blocking. */
    public CompletableFuture<Void> rollbackAsync() {
        finish();
        return Calls.async(client.connection().scheduler(), work::rollback);
    }

    /** Rolls back, unless the transaction is already finished. */
    @Override
    public void close() {
        synchronized (this) {
            if (finished) {
                return;
            }
            finished = true;
            settling.clear();
        }
        Calls.await(work.rollback());
    }

    /** Returns the back end's transaction, for an operation of the given client. */
    synchronized Transaction enlist(ServiceBusClient user) {
        checkUnfinished();
        if (user != client) {
            throw ServiceBusException.notAllowed("A transaction covers the senders and receivers of one client, and"
                    + " this one was begun by another. Open them all from the same client.");
        }
        return work;
    }

    synchronized void settleOnCommit(ServiceBusReceivedMessage message) {
        settling.add(message);
    }

    /** Takes back {@link #settleOnCommit} after the broker has refused the settlement. */
    synchronized void forget(ServiceBusReceivedMessage message) {
        settling.remove(message);
    }

    private synchronized List<ServiceBusReceivedMessage> finish() {
        checkUnfinished();
        client.handles().checkOpen();
        finished = true;
        List<ServiceBusReceivedMessage> messages = List.copyOf(settling);
        settling.clear();
        return messages;
    }

    private void checkUnfinished() {
        if (finished) {
            throw new IllegalStateException("The transaction is already committed or rolled back. Begin a new one.");
        }
    }

    private static @Nullable Void markSettled(
            CompletableFuture<Void> commit, List<ServiceBusReceivedMessage> messages) {
        Calls.await(commit);
        for (ServiceBusReceivedMessage message : messages) {
            message.markSettled();
        }
        return null;
    }
}
