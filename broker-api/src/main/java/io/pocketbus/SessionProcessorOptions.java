package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The handlers and settings of a {@link ServiceBusProcessor} for an entity that requires sessions. */
public final class SessionProcessorOptions extends AbstractProcessorOptions {
    final @Nullable ProcessorHandler<ServiceBusSession> onSessionInitializing;
    final @Nullable ProcessorHandler<ServiceBusSession> onSessionClosing;
    private final int maxConcurrentSessions;
    private final int maxConcurrentCallsPerSession;
    private final List<String> sessionIds;
    private final Duration sessionIdleTimeout;

    private SessionProcessorOptions(Builder builder) {
        super(builder);
        onSessionInitializing = builder.onSessionInitializing;
        onSessionClosing = builder.onSessionClosing;
        maxConcurrentSessions = builder.maxConcurrentSessions;
        maxConcurrentCallsPerSession = builder.maxConcurrentCallsPerSession;
        sessionIds = builder.sessionIds;
        sessionIdleTimeout = builder.sessionIdleTimeout;
    }

    /** Starts from the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns how many sessions are held at once. */
    public int maxConcurrentSessions() {
        return maxConcurrentSessions;
    }

    /** Returns how many messages of one session are handled at once. */
    public int maxConcurrentCallsPerSession() {
        return maxConcurrentCallsPerSession;
    }

    /** Returns the only sessions to handle; if empty, any. */
    public List<String> sessionIds() {
        return sessionIds;
    }

    /** Returns how long a session without messages is held. */
    public Duration sessionIdleTimeout() {
        return sessionIdleTimeout;
    }

    /** Builds {@link SessionProcessorOptions}. */
    public static final class Builder extends AbstractProcessorOptions.Builder<Builder> {
        private @Nullable ProcessorHandler<ServiceBusSession> onSessionInitializing;
        private @Nullable ProcessorHandler<ServiceBusSession> onSessionClosing;
        private int maxConcurrentSessions = 8;
        private int maxConcurrentCallsPerSession = 1;
        private List<String> sessionIds = List.of();
        private Duration sessionIdleTimeout = Duration.ofMinutes(1);

        private Builder() {}

        /** Sets what is done before a session's first message. If it throws, the session is given up unread. */
        public Builder onSessionInitializing(ProcessorHandler<ServiceBusSession> handler) {
            onSessionInitializing = requireNonNull(handler, "onSessionInitializing");
            return this;
        }

        /** Sets what is done after a session's last message, before the session is given up. */
        public Builder onSessionClosing(ProcessorHandler<ServiceBusSession> handler) {
            onSessionClosing = requireNonNull(handler, "onSessionClosing");
            return this;
        }

        /** Sets how many sessions are held at once; 8 by default. */
        public Builder maxConcurrentSessions(int value) {
            maxConcurrentSessions = Arguments.atLeast("maxConcurrentSessions", 1, value);
            return this;
        }

        /** Sets how many messages of one session are handled at once. Only the default, 1, keeps them in order. */
        public Builder maxConcurrentCallsPerSession(int value) {
            maxConcurrentCallsPerSession = Arguments.atLeast("maxConcurrentCallsPerSession", 1, value);
            return this;
        }

        /** Handles only these sessions. If there are more than can be held at once, they take turns. */
        public Builder sessionIds(Collection<String> values) {
            sessionIds = values.stream().map(Arguments::sessionId).distinct().toList();
            return this;
        }

        /**
         * Sets how long a session without messages is held before another gets its place; 1 minute by default. It does
         * not apply when every one of the {@link #sessionIds} has a place.
         */
        public Builder sessionIdleTimeout(Duration value) {
            sessionIdleTimeout = Arguments.positive("sessionIdleTimeout", value);
            return this;
        }

        /**
         * Returns the options.
         *
         * @throws IllegalArgumentException if there is no message handler, or a retry in receive-and-delete mode
         */
        public SessionProcessorOptions build() {
            return new SessionProcessorOptions(this);
        }

        @Override
        Builder self() {
            return this;
        }
    }
}
