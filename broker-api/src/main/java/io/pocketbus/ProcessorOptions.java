package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import org.jspecify.annotations.Nullable;

/** The handlers and settings of a {@link ServiceBusProcessor} for an entity without sessions. */
public final class ProcessorOptions extends AbstractProcessorOptions {
    private final int maxConcurrentCalls;
    private final @Nullable ServiceBusSubQueue subQueue;

    private ProcessorOptions(Builder builder) {
        super(builder);
        maxConcurrentCalls = builder.maxConcurrentCalls;
        subQueue = builder.subQueue;
    }

    /** Starts from the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns how many messages are handled at once. */
    public int maxConcurrentCalls() {
        return maxConcurrentCalls;
    }

    /** Returns the sub-queue to read in place of the entity, if any. */
    public @Nullable ServiceBusSubQueue subQueue() {
        return subQueue;
    }

    /** Builds {@link ProcessorOptions}. */
    public static final class Builder extends AbstractProcessorOptions.Builder<Builder> {
        private int maxConcurrentCalls = 1;
        private @Nullable ServiceBusSubQueue subQueue;

        private Builder() {}

        /** Sets how many messages are handled at once; 1 by default. */
        public Builder maxConcurrentCalls(int value) {
            maxConcurrentCalls = Arguments.atLeast("maxConcurrentCalls", 1, value);
            return this;
        }

        /** Reads a sub-queue in place of the entity itself. */
        public Builder subQueue(ServiceBusSubQueue value) {
            subQueue = requireNonNull(value, "subQueue");
            return this;
        }

        /**
         * Returns the options.
         *
         * @throws IllegalArgumentException if there is no message handler, or a retry in receive-and-delete mode
         */
        public ProcessorOptions build() {
            return new ProcessorOptions(this);
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
