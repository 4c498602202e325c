package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has bound itself to: one queue or topic, and on that, one partition. Each method returns the scope
 * with one more operation in it, or throws, so a refused operation changes nothing.
 */
record TransactionScope(
        @Nullable Destination root,
        @Nullable String partitionKey,
        @Nullable Integer partition) {
    static final TransactionScope EMPTY = new TransactionScope(null, null, null);

    /** TXN-6, TXN-7 */
    TransactionScope with(Destination other, boolean crossEntity) {
        if (root != null && !root.equals(other)) {
            throw ServiceBusException.notAllowed("A transaction cannot span '" + root.name + "' and '" + other.name
                    + (crossEntity
                            ? "': it can send anywhere, but settles only on the first entity that its client used."
                                    + " Use a client of its own, and receive before you send."
                            : "'. To send to other entities, build the client with crossEntityTransactions(true)."));
        }
        return new TransactionScope(other, partitionKey, partition);
    }

    /** PAR-7 */
    TransactionScope withSends(Destination to, List<ServiceBusMessage> messages) {
        TransactionScope scope = this;
        for (ServiceBusMessage message : to.isPartitioned() ? messages : List.<ServiceBusMessage>of()) {
            String key = to.partitionKey(message);
            if (key == null || (scope.partitionKey != null && !scope.partitionKey.equals(key))) {
                throw ServiceBusException.notAllowed("'" + to.name + "' is partitioned, so all messages that a"
                        + " transaction sends to it need the same partitionKey or sessionId. Set one on each.");
            }
            scope = new TransactionScope(root, key, scope.partition).withPartition(to.partitions.choose(key));
        }
        return scope;
    }

    /** PAR-7 */
    TransactionScope withPartition(int other) {
        if (partition != null && partition != other) {
            throw ServiceBusException.notAllowed("A transaction on a partitioned entity stays within one partition."
                    + " Give its messages the same partitionKey, or use one transaction for each key.");
        }
        return new TransactionScope(root, partitionKey, other);
    }
}
