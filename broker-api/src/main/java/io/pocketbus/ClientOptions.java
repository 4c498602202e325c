package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link ServiceBusClient}. Those for retries and transport apply to a remote back end alone: in
 * process there is no network, and a call is never retried.
 */
public final class ClientOptions {
    private static final ClientOptions DEFAULTS = builder().build();

    private final boolean crossEntityTransactions;
    private final int retryTotal;
    private final Duration retryBackoffFactor;
    private final Duration retryBackoffMax;
    private final RetryMode retryMode;
    private final Duration tryTimeout;
    private final TransportType transportType;
    private final @Nullable URI httpProxy;
    private final @Nullable URI customEndpointAddress;
    private final @Nullable String userAgent;

    private ClientOptions(Builder builder) {
        crossEntityTransactions = builder.crossEntityTransactions;
        retryTotal = builder.retryTotal;
        retryBackoffFactor = builder.retryBackoffFactor;
        retryBackoffMax = builder.retryBackoffMax;
        retryMode = builder.retryMode;
        tryTimeout = builder.tryTimeout;
        transportType = builder.httpProxy == null ? builder.transportType : TransportType.AMQP_OVER_WEBSOCKET;
        httpProxy = builder.httpProxy;
        customEndpointAddress = builder.customEndpointAddress;
        userAgent = builder.userAgent;
    }

    /** Returns the default settings. */
    public static ClientOptions defaults() {
        return DEFAULTS;
    }

    /** Starts from the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** Tells whether a transaction may span entities. */
    public boolean crossEntityTransactions() {
        return crossEntityTransactions;
    }

    /** Returns how often a failed call is tried again. */
    public int retryTotal() {
        return retryTotal;
    }

    /** Returns the first pause between attempts. */
    public Duration retryBackoffFactor() {
        return retryBackoffFactor;
    }

    /** Returns the longest pause between attempts. */
    public Duration retryBackoffMax() {
        return retryBackoffMax;
    }

    /** Returns how the pause grows. */
    public RetryMode retryMode() {
        return retryMode;
    }

    /** Returns how long one attempt may take. */
    public Duration tryTimeout() {
        return tryTimeout;
    }

    /** Returns the transport, which is WebSockets whenever there is a proxy. */
    public TransportType transportType() {
        return transportType;
    }

    /** Returns the HTTP proxy, if there is one. */
    public @Nullable URI httpProxy() {
        return httpProxy;
    }

    /** Returns the gateway to connect to in place of the namespace's host, if there is one. */
    public @Nullable URI customEndpointAddress() {
        return customEndpointAddress;
    }

    /** Returns the name by which the application introduces itself, if it has one. */
    public @Nullable String userAgent() {
        return userAgent;
    }

    /** Builds {@link ClientOptions}. A setter throws {@link IllegalArgumentException} for a bad value. */
    public static final class Builder {
        private boolean crossEntityTransactions;
        private int retryTotal = 3;
        private Duration retryBackoffFactor = Duration.ofMillis(800);
        private Duration retryBackoffMax = Duration.ofMinutes(2);
        private RetryMode retryMode = RetryMode.EXPONENTIAL;
        private Duration tryTimeout = Duration.ofMinutes(1);
        private TransportType transportType = TransportType.AMQP;
        private @Nullable URI httpProxy;
        private @Nullable URI customEndpointAddress;
        private @Nullable String userAgent;

        private Builder() {}

        /** Lets transactions span entities, by sending via the first entity that the client uses. Off by default. */
        public Builder crossEntityTransactions(boolean value) {
            crossEntityTransactions = value;
            return this;
        }

        /** Sets how often a failed call is tried again; 3 by default. */
        public Builder retryTotal(int value) {
            retryTotal = Arguments.atLeast("retryTotal", 0, value);
            return this;
        }

        /** Sets the first pause between attempts; 0.8 seconds by default. */
        public Builder retryBackoffFactor(Duration value) {
            retryBackoffFactor = Arguments.positive("retryBackoffFactor", value);
            return this;
        }

        /** Sets the longest pause between attempts; 2 minutes by default. */
        public Builder retryBackoffMax(Duration value) {
            retryBackoffMax = Arguments.positive("retryBackoffMax", value);
            return this;
        }

        /** Sets how the pause grows; exponentially by default. */
        public Builder retryMode(RetryMode value) {
            retryMode = requireNonNull(value, "retryMode");
            return this;
        }

        /** Sets how long one attempt may take; 1 minute by default. */
        public Builder tryTimeout(Duration value) {
            tryTimeout = Arguments.positive("tryTimeout", value);
            return this;
        }

        /** Sets the transport; plain AMQP by default. */
        public Builder transportType(TransportType value) {
            transportType = requireNonNull(value, "transportType");
            return this;
        }

        /** Connects over WebSockets through a proxy, given as {@code http://[user:password@]host:port}. */
        public Builder httpProxy(URI value) {
            httpProxy = withHost("httpProxy", value);
            return this;
        }

        /** Connects to a gateway, given as {@code https://host[:port]}, in place of the namespace's host. */
        public Builder customEndpointAddress(URI value) {
            customEndpointAddress = withHost("customEndpointAddress", value);
            return this;
        }

        /** Sets the name by which the application introduces itself to the service. */
        public Builder userAgent(String value) {
            userAgent = requireNonNull(value, "userAgent");
            return this;
        }

        /** Returns the options. */
        public ClientOptions build() {
            return new ClientOptions(this);
        }

        private static URI withHost(String name, URI value) {
            if (requireNonNull(value, name).getHost() == null) {
                throw new IllegalArgumentException(name + " must have the form scheme://host:port.");
            }
            return value;
        }
    }
}
