package io.pocketbus.core.hooks;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands between a namespace's clients and its engine, under the conventions of {@link io.pocketbus.spi}. */
public interface Interceptor {
    /**
     * Decides a call's fate: throws to fail it, or gives its result. A call that can wait must get the very future
     * that {@code engine} gives, since callers cancel it.
     */
    <T extends @Nullable Object> CompletableFuture<T> intercept(Call call, Supplier<CompletableFuture<T>> engine);

    /** Notes that it has been removed, and calls off whatever it has planned. */
    void removed();
}
