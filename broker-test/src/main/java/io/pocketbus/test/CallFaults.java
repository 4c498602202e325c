package io.pocketbus.test;

import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.test.faults.Chaos;
import io.pocketbus.test.faults.Effect;
import io.pocketbus.test.faults.Injector;
import io.pocketbus.test.faults.Planned;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Faults in the calls that clients are going to make, to the whole namespace or, from {@link Faults#on}, to one entity.
 * They strike in the order in which they were planned. In-process clients do not retry, so each reaches the caller.
 */
public sealed class CallFaults permits Faults {
    final Hooks hooks;
    private final @Nullable EntityPath aim;

    CallFaults(Hooks hooks, @Nullable EntityPath aim) {
        this.hooks = hooks;
        this.aim = aim;
    }

    /**
     * Fails the next calls of a kind before they reach the broker.
     *
     * @throws IllegalArgumentException if the count is not positive, or a commit is aimed at an entity
     */
    public void failNext(int count, Operation operation, Failure failure) {
        if (operation == Operation.COMMIT && aim != null) {
            throw new IllegalArgumentException("A commit belongs to no entity. Call failNext without on(entity).");
        }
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
        if (!(probability >= 0 && probability <= 1)) {
            throw new IllegalArgumentException("The probability must be from 0 to 1, but was " + probability + ".");
        }
        String announcement = "chaos: repeat it with chaos(" + probability + ", " + seed + "L)";
        System.out.println("Pocketbus " + announcement);
        injector().add(new Chaos(aim, probability, seed, announcement));
    }

    final Injector injector() {
        return (Injector) hooks.install(() -> new Injector(hooks));
    }

    private void plan(int count, Operation operation, Effect effect) {
        if (count < 1) {
            throw new IllegalArgumentException("The count of faults must be at least 1, but was " + count + ".");
        }
        injector().add(new Planned(aim, operation.kind, effect, count));
    }
}
