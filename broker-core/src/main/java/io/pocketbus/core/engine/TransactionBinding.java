package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.entity.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has bound itself to: one queue or topic, and on that, one partition. Each method returns the binding
 * with one more operation in it, or throws, so a refused operation changes nothing.
 *
 * @param keyed a message that it has sent to a partitioned entity, whose key the others must share
 */
record TransactionBinding(
        @Nullable Destination root,
        @Nullable ServiceBusMessage keyed,
        @Nullable Integer partition) {
    static final TransactionBinding EMPTY = new TransactionBinding(null, null, null);

    /** A transaction stays within one queue or topic (TXN-6), though with send-via its messages travel on (TXN-7). */
    TransactionBinding with(Destination other, boolean crossEntity) {
        if (root != null && !root.equals(other)) {
            throw ServiceBusException.notAllowed(
                    EngineConnection.CANNOT_SPAN + "This one cannot span '" + root.name() + "' and '" + other.name()
                            + (crossEntity
                                    ? "': it can send anywhere, but settles only on the first entity that its client used."
                                            + " Use a client of its own, and receive before you send."
                                    : "'. To send to other entities, build the client with cross-entity transactions."));
        }
        return new TransactionBinding(other, keyed, partition);
    }

    /** All that a transaction sends to a partitioned entity must share a key (PAR-7). */
    TransactionBinding withSends(Destination to, List<ServiceBusMessage> messages) {
        TransactionBinding binding = this;
        for (ServiceBusMessage message : to.isPartitioned() ? messages : List.<ServiceBusMessage>of()) {
            String key = to.partitionKey(message);
            if (key == null || (binding.keyed != null && !to.haveSameKey(binding.keyed, message))) {
                throw ServiceBusException.notAllowed("'" + to.name() + "' is partitioned, so all messages that a"
                        + " transaction sends to it need the same partitionKey or sessionId. Set one on each.");
            }
            binding = new TransactionBinding(root, message, binding.partition)
                    .withPartition(to.partitions().choose(key));
        }
        return binding;
    }

    /** All that a transaction touches must lie in one partition (PAR-7). */
    TransactionBinding withPartition(int other) {
        if (partition != null && partition != other) {
            throw ServiceBusException.notAllowed("A transaction on a partitioned entity stays within one partition."
                    + " Give its messages the same partitionKey, or use one transaction for each key.");
        }
        return new TransactionBinding(root, keyed, other);
    }
}
