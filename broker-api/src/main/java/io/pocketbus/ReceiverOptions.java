package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link ServiceBusReceiver}. */
public final class ReceiverOptions {
    private static final ReceiverOptions DEFAULTS = builder().build();

    private final ServiceBusReceiveMode receiveMode;
    private final @Nullable ServiceBusSubQueue subQueue;
    private final boolean usesSession;
    private final @Nullable String sessionId;
    private final @Nullable Duration maxWaitTime;
    private final int prefetchCount;
    private final @Nullable AutoLockRenewer autoLockRenewer;
    private final @Nullable String clientIdentifier;

    private ReceiverOptions(Builder builder) {
        receiveMode = builder.receiveMode;
        subQueue = builder.subQueue;
        usesSession = builder.usesSession;
        sessionId = builder.sessionId;
        maxWaitTime = builder.maxWaitTime;
        prefetchCount = builder.prefetchCount;
        autoLockRenewer = builder.autoLockRenewer;
        clientIdentifier = builder.clientIdentifier;
    }

    /** Returns the default settings: peek-lock, no session, no prefetch and no limit on waiting. */
    public static ReceiverOptions defaults() {
        return DEFAULTS;
    }

    /** Starts from the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns whether messages are locked or deleted on receipt. */
    public ServiceBusReceiveMode receiveMode() {
        return receiveMode;
    }

    /** Returns the sub-queue to read in place of the entity, if any. */
    public @Nullable ServiceBusSubQueue subQueue() {
        return subQueue;
    }

    /** Tells whether the receiver accepts a session, by id or the next available. */
    public boolean usesSession() {
        return usesSession;
    }

    /** Returns the session to accept, if one is named. */
    public @Nullable String sessionId() {
        return sessionId;
    }

    /** Returns how long the receiver waits when a call names no time, if there is a limit. */
    public @Nullable Duration maxWaitTime() {
        return maxWaitTime;
    }

    /** Returns how many messages are fetched ahead. */
    public int prefetchCount() {
        return prefetchCount;
    }

    /** Returns what keeps the receiver's locks alive, if anything does. */
    public @Nullable AutoLockRenewer autoLockRenewer() {
        return autoLockRenewer;
    }

    /** Returns the receiver's name, if one was chosen. */
    public @Nullable String clientIdentifier() {
        return clientIdentifier;
    }

    /** Builds {@link ReceiverOptions}. A setter throws {@link IllegalArgumentException} for a bad value. */
    public static final class Builder {
        private ServiceBusReceiveMode receiveMode = ServiceBusReceiveMode.PEEK_LOCK;
        private @Nullable ServiceBusSubQueue subQueue;
        private boolean usesSession;
        private @Nullable String sessionId;
        private @Nullable Duration maxWaitTime;
        private int prefetchCount;
        private @Nullable AutoLockRenewer autoLockRenewer;
        private @Nullable String clientIdentifier;

        private Builder() {}

        /** Sets whether messages are locked, which is the default, or deleted on receipt. */
        public Builder receiveMode(ServiceBusReceiveMode value) {
            receiveMode = requireNonNull(value, "receiveMode");
            return this;
        }

        /** Reads a sub-queue in place of the entity itself. */
        public Builder subQueue(ServiceBusSubQueue value) {
            subQueue = requireNonNull(value, "subQueue");
            return this;
        }

        /** Accepts the session with this id, whether or not it has messages. */
        public Builder sessionId(String value) {
            sessionId = Arguments.sessionId(value);
            usesSession = true;
            return this;
        }

        /** Accepts any session that has a message and no receiver, waiting {@link #maxWaitTime} or 65 seconds. */
        public Builder nextAvailableSession() {
            sessionId = null;
            usesSession = true;
            return this;
        }

        /** Sets how long to wait for a session, for an iteration's next message, and in a receive that names no time. */
        public Builder maxWaitTime(Duration value) {
            maxWaitTime = Arguments.positive("maxWaitTime", value);
            return this;
        }

        /**
         * From the first receive on, keeps up to this many messages (at most 50,000) ready in the receiver. Their locks
         * run while they wait there, and in receive-and-delete mode they are lost when it closes. Off by default.
         */
        public Builder prefetchCount(int value) {
            prefetchCount = Arguments.prefetchCount(value);
            return this;
        }

        /** Registers each received message, or the session, with the renewer. */
        public Builder autoLockRenewer(AutoLockRenewer value) {
            autoLockRenewer = requireNonNull(value, "autoLockRenewer");
            return this;
        }

        /** Names the receiver, for your logs. */
        public Builder clientIdentifier(String value) {
            clientIdentifier = requireNonNull(value, "clientIdentifier");
            return this;
        }

        /**
         * Returns the options.
         *
         * @throws IllegalArgumentException if the settings contradict each other
         */
        public ReceiverOptions build() {
            if (usesSession && subQueue != null) {
                throw new IllegalArgumentException("A sub-queue has no sessions, even if its entity does. Read it"
                        + " without sessionId or nextAvailableSession.");
            }
            if (autoLockRenewer != null && !usesSession && receiveMode == ServiceBusReceiveMode.RECEIVE_AND_DELETE) {
                throw new IllegalArgumentException(
                        "Messages received in RECEIVE_AND_DELETE mode have no locks to renew. Leave out the autoLockRenewer, or use PEEK_LOCK.");
            }
            return new ReceiverOptions(this);
        }
    }
}
