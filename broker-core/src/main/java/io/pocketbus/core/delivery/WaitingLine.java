package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.Chain;
import io.pocketbus.core.runtime.Context;
import org.jspecify.annotations.Nullable;

/** Calls that wait for the same messages or sessions. They are served first come, first served, as an operation ends. */
final class WaitingLine implements Runnable {
    private final Site site;
    private final Chain<WaitingCall<?>> calls = new Chain<>();
    private boolean toBeServed;

    WaitingLine(Site site) {
        this.site = site;
    }

    int size() {
        return calls.size();
    }

    void add(WaitingCall<?> call) {
        calls.add(call);
        site.waitingChanged(1);
    }

    void remove(WaitingCall<?> call) {
        calls.remove(call);
        site.waitingChanged(-1);
    }

    /** Has {@link #run} called as the operation ends, if anybody waits, because there is something new to hand out. */
    void serveAtEndOfOperation() {
        if (!calls.isEmpty() && !toBeServed) {
            toBeServed = true;
            site.context().handOvers().add(this);
        }
    }

    /** Serves the calls. Nothing available has expired, since expiry is applied on time where somebody waits. */
    @Override
    public void run() {
        toBeServed = false;
        for (WaitingCall<?> call = calls.first(); call != null && call.canBeServed(); call = calls.first()) {
            call.serve();
        }
        WaitingCall<?> first = calls.first();
        if (first != null && first.isSelective()) {
            for (WaitingCall<?> call : calls.toList()) {
                if (calls.contains(call) && call.canBeServed()) {
                    call.serve();
                }
            }
        }
    }

    /** Fails one connection's calls, or with null everybody's. */
    void fail(Receiver.@Nullable Owner connection, RuntimeException failure) {
        for (WaitingCall<?> call : calls.toList()) {
            if (call.receiver().belongsTo(connection)) {
                call.fail(failure);
            }
        }
    }

    /** The sub-queue where the calls wait. */
    interface Site {
        Context context();

        void waitingChanged(int change);
    }
}
