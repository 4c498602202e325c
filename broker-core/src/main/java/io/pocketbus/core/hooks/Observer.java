package io.pocketbus.core.hooks;

import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/** Hears what a namespace's clients meet, for a failing test's report. It may be called under the engine's lock. */
public interface Observer {
    /** Hears that a receiver or processor has been opened on the entity. */
    void consumerOpened(EntityPath path);

    /** Hears that a link was refused or a call failed. The action is in words, such as "a send". */
    void failed(String action, @Nullable EntityPath path, Throwable failure);

    /** Hears that a handler threw. */
    void handlerFailed(@Nullable String entityPath, @Nullable String messageId, Throwable failure);
}
