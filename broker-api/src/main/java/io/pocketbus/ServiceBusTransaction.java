package io.pocketbus;

import io.pocketbus.internal.Calls;
import io.pocketbus.spi.Settlement.Outcome;
import io.pocketbus.spi.Transaction;
import java.util.LinkedHashMap;
import java.util.Map;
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
    private final Map<ServiceBusReceivedMessage, Outcome> settling = new LinkedHashMap<>();
    /** Completes when a commit has had its answer and its messages are marked. Null until one is asked for. */
    private @Nullable CompletableFuture<Boolean> committing;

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
        Commit commit = beginCommit();
        commit.await(commit.request());
    }

    /** As {@link #commit()}, without blocking. */
    public CompletableFuture<Void> commitAsync() {
        Commit commit = beginCommit();
        return Calls.async(client.connection().scheduler(), commit::request, commit::await);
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

    /** Notes the settlement, and tells whether it is the message's first in this transaction. */
    synchronized boolean settleOnCommit(ServiceBusReceivedMessage message, Outcome outcome) {
        message.enlistIn(this);
        return settling.putIfAbsent(message, outcome) == null;
    }

    /** Rolls back if the transaction is open, and waits for the answer if it is being committed. */
    void conclude() {
        try {
            close();
        } catch (RuntimeException rollbackFailed) {
            // Nobody can commit it now, so it still takes no effect.
        }
        CompletableFuture<Boolean> answered;
        synchronized (this) {
            answered = committing;
        }
        if (answered != null) {
            answered.join();
        }
    }

    /** Takes back {@link #settleOnCommit} after the broker has refused the settlement. */
    synchronized void forget(ServiceBusReceivedMessage message) {
        settling.remove(message);
    }

    private synchronized Commit beginCommit() {
        Commit commit = new Commit(Map.copyOf(settling));
        finish();
        committing = commit.answered;
        return commit;
    }

    private synchronized void finish() {
        checkUnfinished();
        client.handles().checkOpen();
        finished = true;
        settling.clear();
    }

    private void checkUnfinished() {
        if (finished) {
            throw new IllegalStateException("The transaction is already committed or rolled back. Begin a new one.");
        }
    }

    /** A commit on its way, with the messages that it settles. */
    private final class Commit {
        final CompletableFuture<Boolean> answered = new CompletableFuture<>();
        private final Map<ServiceBusReceivedMessage, Outcome> messages;

        Commit(Map<ServiceBusReceivedMessage, Outcome> messages) {
            this.messages = messages;
        }

        CompletableFuture<Void> request() {
            try {
                return work.commit();
            } catch (RuntimeException e) {
                answered.complete(true);
                throw e;
            }
        }

        @Nullable
        Void await(CompletableFuture<Void> answer) {
            try {
                Calls.await(answer);
                messages.forEach(ServiceBusReceivedMessage::markSettled);
                return null;
            } finally {
                answered.complete(true);
            }
        }
    }
}
