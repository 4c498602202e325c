package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The settings that plain and session processors share. */
public abstract sealed class AbstractProcessorOptions permits ProcessorOptions, SessionProcessorOptions {
    final ProcessorHandler<MessageContext> onMessage;
    final ProcessorHandler<ErrorContext> onError;
    final @Nullable Executor executor;
    final @Nullable String identifier;
    private final ServiceBusReceiveMode receiveMode;
    private final boolean autoCompleteMessages;
    private final int prefetchCount;
    private final Duration maxAutoLockRenewalDuration;

    AbstractProcessorOptions(Builder<?> builder) {
        onMessage = mandatory("onMessage", builder.onMessage);
        onError = mandatory("onError", builder.onError);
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

    private static <T> T mandatory(String name, @Nullable T handler) {
        if (handler == null) {
            throw new IllegalArgumentException(
                    "A processor needs both handlers, so that no failure goes unseen, but " + name + " was not set.");
        }
        return handler;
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

        /** Sets what is told of each failure. What it throws is only logged. Mandatory. */
        public B onError(ProcessorHandler<ErrorContext> handler) {
            onError = requireNonNull(handler, "onError");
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
