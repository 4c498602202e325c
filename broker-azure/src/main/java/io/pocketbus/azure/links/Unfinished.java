package io.pocketbus.azure.links;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Calls in flight that something else has to wait for. Thread-safe. */
final class Unfinished {
    private final Map<Object, CompletableFuture<?>> calls = new ConcurrentHashMap<>();

    <T> CompletableFuture<T> add(CompletableFuture<T> call) {
        Object ticket = new Object();
        calls.put(ticket, call);
        var unused = call.handle((value, failure) -> calls.remove(ticket, call));
        return call;
    }

    /** Completes normally when the calls added so far have ended, in whatever way. */
    CompletableFuture<?> all() {
        return CompletableFuture.allOf(calls.values().toArray(new CompletableFuture<?>[0]))
                .handle((value, failure) -> true);
    }
}
