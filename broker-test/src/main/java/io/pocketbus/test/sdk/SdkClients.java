package io.pocketbus.test.sdk;

import com.azure.core.amqp.AmqpRetryMode;
import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.core.http.policy.FixedDelayOptions;
import com.azure.core.http.policy.PortPolicy;
import com.azure.core.http.policy.ProtocolPolicy;
import com.azure.core.http.policy.RetryOptions;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import java.time.Duration;

/** Sets up the clients of Microsoft's SDK for a test. */
public final class SdkClients {
    private static final Duration RETRY_DELAY = Duration.ofMillis(2);
    private static final int RETRIES = 3;

    private SdkClients() {}

    /** Makes the builder's clients retry as often as by default, but after milliseconds instead of seconds. */
    public static ServiceBusClientBuilder shortenRetries(ServiceBusClientBuilder builder) {
        return builder.retryOptions(new ShortRetries());
    }

    /** Returns a builder for the endpoint, with short retries. */
    public static ServiceBusClientBuilder builder(String connectionString) {
        return shortenRetries(new ServiceBusClientBuilder().connectionString(connectionString));
    }

    /** Returns a builder of administration clients for the endpoint, with short retries. */
    public static ServiceBusAdministrationClientBuilder administration(String connectionString, int port) {
        return new ServiceBusAdministrationClientBuilder()
                .connectionString(connectionString)
                .retryOptions(new RetryOptions(new FixedDelayOptions(RETRIES, RETRY_DELAY)))
                // By itself, the client knows only HTTPS.
                .addPolicy(new ProtocolPolicy("http", /* overwrite= */ true))
                .addPolicy(new PortPolicy(port, /* overwrite= */ true));
    }

    /**
     * The SDK adds four seconds to the delay that it is given before most retries, and fails if the longest delay is
     * less than that sum. So this gives it four seconds less. Where it adds nothing, it retries at once.
     */
    private static final class ShortRetries extends AmqpRetryOptions {
        ShortRetries() {
            setMode(AmqpRetryMode.FIXED).setMaxRetries(RETRIES);
        }

        @Override
        public Duration getDelay() {
            return RETRY_DELAY.minusSeconds(4);
        }
    }
}
