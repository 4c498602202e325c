package io.pocketbus.azure.links;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Calls in flight that something else has to wait for. Thread-safe. */
final class Unfinished {
    private final Set<CompletableFuture<?>> calls =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    <T> CompletableFuture<T> add(CompletableFuture<T> call) {
        calls.add(call);
        var unused = call.handle((value, failure) -> calls.remove(call));
        return call;
    }

    /** Completes normally when the calls added so far have ended, in whatever way. */
    CompletableFuture<?> all() {
        return CompletableFuture.allOf(calls.toArray(new CompletableFuture<?>[0]))
                .handle((value, failure) -> true);
    }
}
