package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.core.collect.Chain;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who takes messages: one receiving link, as the locks that it holds and the lines that it waits in know it. */
public final class Receiver {
    private final Owner owner;
    private final boolean deletesOnReceipt;
    private final Chain<WaitingCall.Listing> waitingCalls = new Chain<>();
    private boolean closed;

    public Receiver(Owner owner, ServiceBusReceiveMode mode) {
        this.owner = owner;
        deletesOnReceipt = mode == ServiceBusReceiveMode.RECEIVE_AND_DELETE;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Ends its waiting calls. Its message locks run on (LCK-9). */
    public void close(Supplier<RuntimeException> failure) {
        closed = true;
        failWaitingCalls(failure);
    }

    boolean deletesOnReceipt() {
        return deletesOnReceipt;
    }

    Owner owner() {
        return owner;
    }

    boolean belongsTo(@Nullable Owner connectionOrAny) {
        return connectionOrAny == null || connectionOrAny.equals(owner);
    }

    Chain<WaitingCall.Listing> waitingCalls() {
        return waitingCalls;
    }

    void failWaitingCalls(Supplier<RuntimeException> failure) {
        for (WaitingCall.Listing listed = waitingCalls.first(); listed != null; listed = waitingCalls.first()) {
            listed.call().fail(failure.get());
        }
    }

    /** The connection that a receiver belongs to. */
    public interface Owner {
        /** Runs the work as an operation of its own, unless the namespace has closed. */
        void runIfOpen(Runnable work);
    }
}
