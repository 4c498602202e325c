package io.pocketbus.spi;

import java.util.concurrent.CompletableFuture;

/** Work that takes effect together or not at all. It can be used only with links of the connection that began it. */
public interface Transaction {
    /** Applies all of the work, or fails and applies none. Either way the transaction is finished. */
    CompletableFuture<Void> commit();

    /** Forgets the work. Does nothing if the transaction is already finished. */
    CompletableFuture<Void> rollback();
}
