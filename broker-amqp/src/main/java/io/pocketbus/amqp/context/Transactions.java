package io.pocketbus.amqp.context;

import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.core.jms.JmsSession;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/** The transactions that one connection has declared, by their ids on the wire (WIRE-24). */
public final class Transactions {
    private final Connection broker;
    private final ConnectionBudget budget;
    private final Map<Binary, Declaration> declared = new HashMap<>();
    private boolean crossEntity;

    Transactions(Connection broker, ConnectionBudget budget) {
        this.broker = broker;
        this.budget = budget;
    }

    /** Returns the answer to a transfer or disposition: the outcome, within the transaction that it named. */
    public static DeliveryState answer(@Nullable DeliveryState request, Outcome outcome) {
        return request instanceof TransactionalState transactional
                ? new TransactionalState().setTxnId(transactional.getTxnId()).setOutcome(outcome)
                : (DeliveryState) outcome;
    }

    /** Notes that the client's transactions are cross-entity, which the broker must hear before a link is used. */
    public void useCrossEntity() {
        if (!crossEntity) {
            crossEntity = true;
            broker.useCrossEntityTransactions();
        }
    }

    /** Starts a transaction. Its id is random, so that one from another connection is never taken for it. */
    public Binary declare() {
        return declare(broker.beginTransaction(crossEntity), crossEntity);
    }

    /** Starts the next transaction of a JMS session. */
    public Binary declare(JmsSession session) {
        return declare(session.beginTransaction(), true);
    }

    private Binary declare(Transaction transaction, boolean isCrossEntity) {
        Binary id = new Binary(DotNet.guidBytes(UUID.randomUUID()));
        declared.put(id, new Declaration(transaction, isCrossEntity));
        budget.hold(ConnectionBudget.OVERHEAD_BYTES);
        return id;
    }

    /** Returns the transaction that a transfer or disposition names, if any. */
    public @Nullable Transaction of(@Nullable DeliveryState state) {
        if (!(state instanceof TransactionalState transactional)) {
            return null;
        }
        Declaration declaration = find(transactional.getTxnId());
        // The SDKs attach a link on its first use, which may come after the declare, so only now is the kind known.
        if (declaration.kindIsOpen && crossEntity) {
            var unused = declaration.transaction.rollback();
            declaration.transaction = broker.beginTransaction(true);
        }
        declaration.kindIsOpen = false;
        return declaration.transaction;
    }

    /** Notes that a piece of work was refused. If it named a transaction, committing that would apply only a part. */
    public void failWith(@Nullable DeliveryState state, Failure failure) {
        Declaration declaration = declarationOf(state);
        if (declaration != null && declaration.failure == null) {
            declaration.failure = failure;
        }
    }

    /** Runs the task if the transaction that the state names is committed, before the client hears of that. */
    public void onCommit(DeliveryState state, Runnable task) {
        Declaration declaration = declarationOf(state);
        if (declaration != null) {
            declaration.onCommit.add(task);
        }
    }

    /** Commits or rolls back. The result holds the tasks of {@link #onCommit}, for the caller to run. */
    public CompletableFuture<List<Runnable>> discharge(@Nullable Binary id, boolean rollBack) {
        Declaration declaration = find(id);
        declared.remove(id);
        budget.release(ConnectionBudget.OVERHEAD_BYTES);
        if (rollBack) {
            return declaration.transaction.rollback().thenApply(done -> List.of());
        }
        Failure failure = declaration.failure;
        if (failure == null) {
            return declaration.transaction.commit().thenApply(done -> declaration.onCommit);
        }
        var unused = declaration.transaction.rollback();
        throw new ServiceBusException(
                "The transaction was rolled back, because a part of it failed: " + failure.description(),
                null,
                failure.condition(),
                false);
    }

    /** Rolls the transaction back, unless it has been discharged. */
    public void abandon(Binary id) {
        if (declared.containsKey(id)) {
            var unused = discharge(id, true);
        }
    }

    private @Nullable Declaration declarationOf(@Nullable DeliveryState state) {
        return state instanceof TransactionalState transactional ? declared.get(transactional.getTxnId()) : null;
    }

    private Declaration find(@Nullable Binary id) {
        Declaration declaration = declared.get(id);
        if (declaration == null) {
            throw Failure.unknownTransaction("The transaction has finished, or was declared on another connection."
                    + " Use one transaction once, with senders and receivers that share its connection.");
        }
        return declaration;
    }

    private static final class Declaration {
        final List<Runnable> onCommit = new ArrayList<>();
        Transaction transaction;
        /** Whether it may yet turn out to be cross-entity. */
        boolean kindIsOpen;

        @Nullable
        Failure failure;

        Declaration(Transaction transaction, boolean crossEntity) {
            this.transaction = transaction;
            kindIsOpen = !crossEntity;
        }
    }
}
