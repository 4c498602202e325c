package io.pocketbus.core.faults;

import io.pocketbus.core.hooks.Call;
import io.pocketbus.spi.EntityPath;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Strikes calls at random. It is guarded by the {@link FaultInjector}. */
final class Chaos {
    private final @Nullable EntityPath aim;
    private final double probability;
    private final long seed;
    /** A sequence for each kind of call to each entity, so that how threads interleave does not change the faults. */
    private final Map<String, SplittableRandom> sequences = new HashMap<>();

    /** Plans it for an entity, or with null for all. */
    Chaos(@Nullable EntityPath aim, double probability, long seed) {
        this.aim = aim;
        this.probability = probability;
        this.seed = seed;
    }

    /** Tells how to get the same faults again. */
    String announcement() {
        return "chaos: repeat it with chaos(" + probability + ", " + seed + "L)";
    }

    /** Returns what to do to the call, or null to let it pass. */
    @Nullable
    Effect strike(Call call) {
        if (!call.concerns(aim)) {
            return null;
        }
        SplittableRandom random = sequences.computeIfAbsent(
                (call.kind() + " " + call.path()).toLowerCase(Locale.ROOT),
                key -> new SplittableRandom(seed + ((long) key.hashCode() << 32)));
        if (random.nextDouble() >= probability) {
            return null;
        }
        List<Effect> suitable =
                Stream.of(Effect.values()).filter(effect -> effect.suits(call)).toList();
        return suitable.get(random.nextInt(suitable.size()));
    }
}
