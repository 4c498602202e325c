package io.pocketbus.core.faults;

import io.pocketbus.core.hooks.Call;
import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/**
 * A fault that has yet to strike.
 *
 * @param aim the entity that it is for, or null for any
 * @param kind the calls that it strikes
 * @param effect what it does to them
 * @param remaining how many more it is to strike
 */
public record PlannedFault(@Nullable EntityPath aim, Call.Kind kind, Effect effect, int remaining) {
    @Override
    public String toString() {
        return effect + " in " + remaining + " more " + kind + (remaining == 1 ? " call" : " calls")
                + (aim == null ? "" : " on '" + aim + "'");
    }

    boolean strikes(Call call) {
        return call.concerns(aim) && call.kind() == kind && effect.suits(call);
    }
}
