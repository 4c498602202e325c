package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.entity.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has bound itself to: one queue or topic, and on that, one partition. Each method returns the scope
 * with one more operation in it, or throws, so a refused operation changes nothing.
 *
 * @param keyed a message that it has sent to a partitioned entity, whose key the others must share
 */
record TransactionScope(
        @Nullable Destination root,
        @Nullable ServiceBusMessage keyed,
        @Nullable Integer partition) {
    static final TransactionScope EMPTY = new TransactionScope(null, null, null);

    /** A transaction stays within one queue or topic (TXN-6), though with send-via its messages travel on (TXN-7). */
    TransactionScope with(Destination other, boolean crossEntity) {
        if (root != null && !root.equals(other)) {
            throw ServiceBusException.notAllowed(
                    EngineConnection.CANNOT_SPAN + "This one cannot span '" + root.name() + "' and '" + other.name()
                            + (crossEntity
                                    ? "': it can send anywhere, but settles only on the first entity that its client used."
                                            + " Use a client of its own, and receive before you send."
                                    : "'. To send to other entities, build the client with cross-entity transactions."));
        }
        return new TransactionScope(other, keyed, partition);
    }

    /** All that a transaction sends to a partitioned entity must share a key (PAR-7). */
    TransactionScope withSends(Destination to, List<ServiceBusMessage> messages) {
        TransactionScope scope = this;
        for (ServiceBusMessage message : to.isPartitioned() ? messages : List.<ServiceBusMessage>of()) {
            String key = to.partitionKey(message);
            if (key == null || (scope.keyed != null && !to.haveSameKey(scope.keyed, message))) {
                throw ServiceBusException.notAllowed("'" + to.name() + "' is partitioned, so all messages that a"
                        + " transaction sends to it need the same partitionKey or sessionId. Set one on each.");
            }
            scope = new TransactionScope(root, message, scope.partition)
                    .withPartition(to.partitions().choose(key));
        }
        return scope;
    }

    /** All that a transaction touches must lie in one partition (PAR-7). */
    TransactionScope withPartition(int other) {
        if (partition != null && partition != other) {
            throw ServiceBusException.notAllowed("A transaction on a partitioned entity stays within one partition."
                    + " Give its messages the same partitionKey, or use one transaction for each key.");
        }
        return new TransactionScope(root, keyed, other);
    }
}
