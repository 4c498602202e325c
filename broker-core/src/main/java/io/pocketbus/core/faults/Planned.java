package io.pocketbus.core.faults;

import io.pocketbus.core.hooks.Call;
import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/** Strikes the next calls of one kind. */
final class Planned extends Fault {
    private final Call.Kind kind;
    private final Effect effect;
    private int remaining;

    /** Plans it for an entity, or with null for all. */
    Planned(@Nullable EntityPath aim, Call.Kind kind, Effect effect, int count) {
        super(aim);
        this.kind = kind;
        this.effect = effect;
        remaining = count;
    }

    @Override
    @Nullable
    Effect strike(Call call) {
        if (call.kind() != kind || !effect.suits(call)) {
            return null;
        }
        remaining--;
        return effect;
    }

    PlannedFault describe() {
        return new PlannedFault(aim, kind, effect, remaining);
    }

    @Override
    boolean isSpent() {
        return remaining == 0;
    }
}
