package io.pocketbus.test;

import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.faults.Effect;
import io.pocketbus.core.faults.FaultInjector;
import io.pocketbus.spi.EntityPath;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Faults in the calls that clients are going to make, to the whole namespace or, from {@link Faults#on}, to one entity.
 * They strike in the order in which they were planned. In-process clients do not retry, so each reaches the caller.
 * Under the extension, a planned fault that has not struck by the end of the test fails it.
 */
public sealed class CallFaults permits Faults {
    final Pocketbus bus;
    private final @Nullable EntityPath aim;

    CallFaults(Pocketbus bus, @Nullable EntityPath aim) {
        this.bus = bus;
        this.aim = aim;
    }

    /**
     * Fails the next calls of a kind before they reach the broker.
     *
     * @throws IllegalArgumentException if the count is not positive, or a commit is aimed at an entity
     */
    public void failNext(int count, Operation operation, Failure failure) {
        plan(count, operation, failure.effect);
    }

    /** Lets the next sends succeed, but fails them with a time-out, so a sender that tries again sends twice. */
    public void loseNextSendAcknowledgements(int count) {
        plan(count, Operation.SEND, Effect.LOST_ACKNOWLEDGEMENT);
    }

    /**
     * Lets the next completions outside a transaction return, but never reach the broker. Each message is delivered
     * again once its lock has expired, so advance the time by the lock duration.
     */
    public void loseNextCompletions(int count) {
        plan(count, Operation.COMPLETE, Effect.LOST_COMPLETION);
    }

    /** As {@link #chaos(double, long)}, with a random seed, which it returns. */
    public long chaos(double probability) {
        long seed = ThreadLocalRandom.current().nextLong();
        chaos(probability, seed);
        return seed;
    }

    /**
     * From now on, gives each call this chance of a fault that suits it: a {@link Failure}, a lost acknowledgement or
     * completion, or lost locks. It prints the seed, with which the same calls to an entity meet the same faults.
     *
     * @throws IllegalArgumentException if the probability is not between 0 and 1
     */
    public void chaos(double probability, long seed) {
        System.out.println("Pocketbus " + injector().chaos(aim, probability, seed));
    }

    final FaultInjector injector() {
        return FaultInjector.of(Adapters.hooks(bus));
    }

    private void plan(int count, Operation operation, Effect effect) {
        injector().plan(aim, operation.kind, effect, count);
    }
}
