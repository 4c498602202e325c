package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.core.EntityFigures;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Events;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receiving side of a queue or subscription: its messages and its two dead-letter queues (DLQ-1). Both own one of
 * these, which is why they behave alike (ENT-1).
 */
public final class SubQueues {
    private final Owner owner;
    private final Forwarding forwarder;
    private final Usage usage;
    private final Partitions partitions;
    private final MessageStore main;
    private final MessageStore deadLetters;
    private final MessageStore transferDeadLetters;
    private ReceivableOptions options;

    // Copied from the options, where each is a look-up, since every message asks for them.
    private EntityStatus status;
    private @Nullable String forwardTo;
    private long lockNanos;

    private EntityFigures.@Nullable HandlerError lastError;

    public SubQueues(
            Context context,
            Owner owner,
            Forwarding forwarder,
            Usage usage,
            Partitions partitions,
            ReceivableOptions options) {
        this.owner = owner;
        this.forwarder = forwarder;
        this.usage = usage;
        this.partitions = partitions;
        setOptions(options);
        main = new MessageStore(context, this, null);
        deadLetters = new MessageStore(context, this, ServiceBusSubQueue.DEAD_LETTER);
        transferDeadLetters = new MessageStore(context, this, ServiceBusSubQueue.TRANSFER_DEAD_LETTER);
    }

    public Owner owner() {
        return owner;
    }

    public ReceivableOptions options() {
        return options;
    }

    public EntityStatus status() {
        return status;
    }

    public Partitions partitions() {
        return partitions;
    }

    public MessageStore main() {
        return main;
    }

    public MessageStore deadLetters() {
        return deadLetters;
    }

    public MessageStore transferDeadLetters() {
        return transferDeadLetters;
    }

    public MessageStore store(@Nullable ServiceBusSubQueue subQueue) {
        if (subQueue == null) {
            return main;
        }
        return subQueue == ServiceBusSubQueue.DEAD_LETTER ? deadLetters : transferDeadLetters;
    }

    public List<MessageStore> stores() {
        return List.of(main, deadLetters, transferDeadLetters);
    }

    /** Applies an update. Azure may drop the locks when the settings change, so here it always does (LCK-8). */
    public void update(ReceivableOptions changed) {
        if (changed.equals(options)) {
            return;
        }
        setOptions(changed);
        for (MessageStore store : stores()) {
            try {
                store.requireReadable();
            } catch (ServiceBusException refusal) {
                store.failWaiting(null, refusal);
            }
            store.loseLocks(null, "the entity's settings were changed");
            if (store.forwardsTo() != null) {
                forwarder.forwardFrom(store);
            }
        }
    }

    public EntityFigures.@Nullable HandlerError lastError() {
        return lastError;
    }

    public void noteError(EntityFigures.HandlerError error) {
        lastError = error;
    }

    /** Forgets all messages, locks and session state, and the last error. */
    public void clear(String why) {
        lastError = null;
        for (MessageStore store : stores()) {
            store.purge(why);
        }
        Sessions sessions = main.sessions();
        if (sessions != null) {
            sessions.clear(why);
        }
    }

    public void failWaiting(RuntimeException failure) {
        for (MessageStore store : stores()) {
            store.failWaiting(null, failure);
        }
    }

    public boolean hasWaitingCalls() {
        return main.hasWaitingCalls() || deadLetters.hasWaitingCalls() || transferDeadLetters.hasWaitingCalls();
    }

    /** A waiting receiver keeps an entity from idling, and so does forwarding (ENT-17). */
    public boolean isBusy() {
        return hasWaitingCalls() || options.forwardTo() != null;
    }

    /** Locked, deferred and expired messages count as active until they leave (ADM-2). */
    public long activeCount() {
        return main.size() - transferCount();
    }

    public long transferCount() {
        return options.forwardTo() == null ? 0 : main.availableCount();
    }

    public long totalCount() {
        return (long) main.size() + deadLetters.size() + transferDeadLetters.size();
    }

    Forwarding forwarder() {
        return forwarder;
    }

    Usage usage() {
        return usage;
    }

    long lockNanos() {
        return lockNanos;
    }

    @Nullable
    String forwardTo() {
        return forwardTo;
    }

    private void setOptions(ReceivableOptions value) {
        options = value;
        status = value.status();
        forwardTo = value.forwardTo();
        lockNanos = value.lockDuration().toNanos();
    }

    /** The queue or subscription. */
    public interface Owner extends Events.Place {
        /** Notes a messaging operation. */
        void accessed();
    }

    /** The {@code Forwarder}, which lies above this package, in {@code routing}. */
    public interface Forwarding {
        /** Moves on the available messages of a sub-queue that forwards, before the operation ends. */
        void forwardFrom(MessageStore source);

        /** Tries again the dead letters that wait because their destination was missing, disabled or full (FWD-11). */
        void retryStalled();
    }
}
