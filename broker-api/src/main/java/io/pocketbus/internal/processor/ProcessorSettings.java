package io.pocketbus.internal.processor;

import io.pocketbus.AbstractProcessorOptions;
import io.pocketbus.ErrorContext;
import io.pocketbus.MessageContext;
import io.pocketbus.ProcessorHandler;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A processor's options, with those that have no public accessor.
 *
 * @param options the settings that anyone can read
 * @param onMessage the message handler
 * @param onError the error handler, or null to log each failure
 * @param executor where the message handler runs, or null for the namespace's threads
 * @param identifier the processor's name, if one was chosen
 */
public record ProcessorSettings(
        AbstractProcessorOptions options,
        ProcessorHandler<MessageContext> onMessage,
        @Nullable ProcessorHandler<ErrorContext> onError,
        @Nullable Executor executor,
        @Nullable String identifier) {}
