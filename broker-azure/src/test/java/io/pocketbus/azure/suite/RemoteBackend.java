package io.pocketbus.azure.suite;

import io.pocketbus.behaviour.Backend;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Tier;

/** Runs the behaviour suite through the SDK: to an endpoint of each test's own, or to the user's namespace. */
public final class RemoteBackend implements Backend {
    static final boolean CHECKS_AGREEMENT = Boolean.getBoolean("agreement");

    @Override
    public Namespace open(Tier tier, Dialect dialect) {
        return CHECKS_AGREEMENT ? new UsersNamespace(tier, dialect) : new LoopbackNamespace(tier, dialect);
    }
}
