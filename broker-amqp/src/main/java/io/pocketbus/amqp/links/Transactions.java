package io.pocketbus.amqp.links;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pocketbus.ServiceBusException;
import io.pocketbus.spi.Transaction;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/** The transactions that one connection has declared, by their ids on the wire. */
public final class Transactions {
    private final Client client;
    private final Map<Binary, Declaration> declared = new HashMap<>();
    private long lastId;

    Transactions(Client client) {
        this.client = client;
    }

    /** Returns the answer to a transfer or disposition: the outcome, within the transaction that it named. */
    static DeliveryState answer(@Nullable DeliveryState request, Outcome outcome) {
        return request instanceof TransactionalState transactional
                ? new TransactionalState().setTxnId(transactional.getTxnId()).setOutcome(outcome)
                : (DeliveryState) outcome;
    }

    /** Returns the transaction that a transfer or disposition names, if any. */
    @Nullable
    Transaction of(@Nullable DeliveryState state) {
        if (!(state instanceof TransactionalState transactional)) {
            return null;
        }
        Declaration declaration = find(transactional.getTxnId());
        if (!declaration.used) {
            declaration.used = true;
            // Links attach on first use, which may come after the declare, so only now is the kind known.
            if (declaration.coordinator.isCrossEntity()) {
                var unused = declaration.transaction.rollback();
                declaration.transaction = client.broker().beginTransaction(true);
            }
        }
        return declaration.transaction;
    }

    /** The Java SDK takes a rejected send in a transaction for a success, so the commit has to report it. */
    void doom(@Nullable DeliveryState state, Failure failure) {
        Declaration declaration =
                state instanceof TransactionalState transactional ? declared.get(transactional.getTxnId()) : null;
        if (declaration != null && declaration.failure == null) {
            declaration.failure = failure;
        }
    }

    Binary declare(CoordinatorLink coordinator) {
        Binary id = new Binary(("txn:" + ++lastId).getBytes(US_ASCII));
        declared.put(id, new Declaration(coordinator, client.broker().beginTransaction(false)));
        client.hold(Client.OVERHEAD_BYTES);
        return id;
    }

    CompletableFuture<Void> discharge(@Nullable Binary id, boolean rollBack) {
        Declaration declaration = find(id);
        declared.remove(id);
        client.hold(-Client.OVERHEAD_BYTES);
        if (rollBack) {
            return declaration.transaction.rollback();
        }
        Failure failure = declaration.failure;
        if (failure == null) {
            return declaration.transaction.commit();
        }
        var unused = declaration.transaction.rollback();
        throw new ServiceBusException(
                "The transaction was rolled back, because one of its sends failed: " + failure.description(),
                null,
                failure.condition(),
                false);
    }

    void rollBackAllOf(CoordinatorLink coordinator) {
        new HashMap<>(declared).forEach((id, declaration) -> {
            if (declaration.coordinator.equals(coordinator)) {
                var unused = discharge(id, true);
            }
        });
    }

    private Declaration find(@Nullable Binary id) {
        Declaration declaration = declared.get(id);
        if (declaration == null) {
            throw ServiceBusException.notAllowed("The transaction has finished, or was declared on another connection."
                    + " Use one transaction once, with senders and receivers from the builder that made it.");
        }
        return declaration;
    }

    private static final class Declaration {
        final CoordinatorLink coordinator;
        Transaction transaction;
        boolean used;

        @Nullable
        Failure failure;

        Declaration(CoordinatorLink coordinator, Transaction transaction) {
            this.coordinator = coordinator;
            this.transaction = transaction;
        }
    }
}
