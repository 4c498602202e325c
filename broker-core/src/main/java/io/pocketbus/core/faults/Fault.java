package io.pocketbus.core.faults;

import io.pocketbus.core.hooks.Call;
import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/** Picks the calls to strike. Its state is guarded by the {@link FaultInjector}. */
abstract sealed class Fault permits Planned, Chaos {
    final @Nullable EntityPath aim;

    Fault(@Nullable EntityPath aim) {
        this.aim = aim;
    }

    /** Returns what to do to a call that is in its aim, or null to let it pass. */
    abstract @Nullable Effect strike(Call call);

    abstract boolean isSpent();

    final boolean aimsAt(@Nullable EntityPath path) {
        if (aim == null) {
            return true;
        }
        return path != null
                && aim.name().equalsIgnoreCase(path.name())
                && (aim.subscription() == null || aim.subscription().equalsIgnoreCase(path.subscription()))
                && (aim.subQueue() == null || aim.subQueue() == path.subQueue());
    }
}
