package io.pocketbus.proof.concurrency;

import java.util.concurrent.TimeUnit;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Lincheck looks for a concurrent run on a {@link SharedQueue} whose results no sequential order explains. */
class LinearizabilityTest {
    @Test
    @Timeout(value = 14, unit = TimeUnit.MINUTES)
    void operationsOnTwoThreadsTakeEffectOneAtATime() {
        new StressOptions()
                .iterations(Integer.getInteger("lincheck.scenarios", 10))
                .invocationsPerIteration(30)
                .threads(2)
                .actorsBefore(1)
                .actorsPerThread(4)
                .actorsAfter(3)
                .sequentialSpecification(SequentialQueue.class)
                .check(SharedQueue.class);
    }
}
