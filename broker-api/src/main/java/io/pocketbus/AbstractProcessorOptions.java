package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.processor.ProcessorSettings;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The settings that plain and session processors share. */
public abstract sealed class AbstractProcessorOptions permits ProcessorOptions, SessionProcessorOptions {
    private final ProcessorHandler<MessageContext> onMessage;
    private final @Nullable ProcessorHandler<ErrorContext> onError;
    private final @Nullable Executor executor;
    private final @Nullable String identifier;
    private final @Nullable Retry retry;
    private final ServiceBusReceiveMode receiveMode;
    private final boolean autoCompleteMessages;
    private final int prefetchCount;
    private final Duration maxAutoLockRenewalDuration;

    AbstractProcessorOptions(Builder<?> builder) {
        if (builder.onMessage == null) {
            throw new IllegalArgumentException("A processor needs a message handler, but onMessage was not set.");
        }
        if (builder.retry != null && builder.receiveMode != ServiceBusReceiveMode.PEEK_LOCK) {
            throw new IllegalArgumentException("retry holds a message's lock, and in RECEIVE_AND_DELETE mode there is"
                    + " none. Use PEEK_LOCK, or remove retry.");
        }
        onMessage = builder.onMessage;
        onError = builder.onError;
        retry = builder.retry;
        executor = builder.executor;
        identifier = builder.identifier;
        receiveMode = builder.receiveMode;
        autoCompleteMessages = builder.autoCompleteMessages;
        prefetchCount = builder.prefetchCount;
        maxAutoLockRenewalDuration = builder.maxAutoLockRenewalDuration;
    }

    /** Returns whether messages are locked or deleted on receipt. */
    public ServiceBusReceiveMode receiveMode() {
        return receiveMode;
    }

    /** Tells whether a message is completed when its handler returns without settling it. */
    public boolean autoCompleteMessages() {
        return autoCompleteMessages;
    }

    /** Returns how many messages are fetched ahead. */
    public int prefetchCount() {
        return prefetchCount;
    }

    /** Returns for how long the lock is renewed while one handler runs. */
    public Duration maxAutoLockRenewalDuration() {
        return maxAutoLockRenewalDuration;
    }

    /** Returns how a message whose handler threw is retried, or null if it is abandoned at once. */
    public @Nullable Retry retry() {
        return retry;
    }

    ProcessorSettings settings() {
        return new ProcessorSettings(this, onMessage, onError, executor, identifier);
    }

    /**
     * Sets the shared settings. A setter throws {@link IllegalArgumentException} for a bad value.
     *
     * @param <B> the builder's own type
     */
    public abstract static sealed class Builder<B extends Builder<B>>
            permits ProcessorOptions.Builder, SessionProcessorOptions.Builder {
        private @Nullable ProcessorHandler<MessageContext> onMessage;
        private @Nullable ProcessorHandler<ErrorContext> onError;
        private @Nullable Executor executor;
        private @Nullable String identifier;
        private @Nullable Retry retry;
        private ServiceBusReceiveMode receiveMode = ServiceBusReceiveMode.PEEK_LOCK;
        private boolean autoCompleteMessages = true;
        private int prefetchCount;
        private Duration maxAutoLockRenewalDuration = Duration.ofMinutes(5);

        Builder() {}

        /** Sets what is done with each message. If it throws, the message is abandoned. Mandatory. */
        public B onMessage(ProcessorHandler<MessageContext> handler) {
            onMessage = requireNonNull(handler, "onMessage");
            return self();
        }

        /** Sets what is told of each failure. What it throws is only logged. By default, failures are logged. */
        public B onError(ProcessorHandler<ErrorContext> handler) {
            onError = requireNonNull(handler, "onError");
            return self();
        }

        /** Has a message whose handler threw wait before it is delivered again. By default it comes back at once. */
        public B retry(Retry value) {
            retry = requireNonNull(value, "retry");
            return self();
        }

        /** Runs the message handler on this executor, which stays yours to shut down, after the processor. */
        public B executor(Executor value) {
            executor = requireNonNull(value, "executor");
            return self();
        }

        /** Names the processor, for your logs and in thread dumps. */
        public B identifier(String value) {
            identifier = requireNonNull(value, "identifier");
            return self();
        }

        /** Sets whether messages are locked, which is the default, or deleted on receipt. */
        public B receiveMode(ServiceBusReceiveMode value) {
            receiveMode = requireNonNull(value, "receiveMode");
            return self();
        }

        /** Sets whether a message is completed when its handler returns without settling it. On by default. */
        public B autoCompleteMessages(boolean value) {
            autoCompleteMessages = value;
            return self();
        }

        /** Keeps up to this many messages ready. Their locks run, unrenewed, while they wait. Off by default. */
        public B prefetchCount(int value) {
            prefetchCount = Arguments.prefetchCount(value);
            return self();
        }

        /** Sets for how long the lock is renewed while one handler runs: 5 minutes by default, and zero for never. */
        public B maxAutoLockRenewalDuration(Duration value) {
            maxAutoLockRenewalDuration = Arguments.notNegative("maxAutoLockRenewalDuration", value);
            return self();
        }

        abstract B self();
    }
}
