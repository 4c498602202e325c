package io.pocketbus.core.engine;

import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.routing.Router;
import io.pocketbus.core.runtime.Context;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The parts of one namespace that its connections share.
 *
 * @param transactions those that are open and have done something
 */
record Namespace(Context context, Operations operations, Router router, Set<OpenTransaction> transactions) {
    Namespace(Context context) {
        this(context, new Operations(context), new Router(context), new LinkedHashSet<>());
    }

    Entities entities() {
        return router.entities();
    }

    /** A transaction, as a reset of its namespace knows it. */
    interface OpenTransaction {
        /** Undoes its work. If that is not the caller's wish, its next operation or its commit says why. */
        void abort(String why);
    }
}
