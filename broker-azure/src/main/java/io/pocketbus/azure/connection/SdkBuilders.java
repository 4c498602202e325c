package io.pocketbus.azure.connection;

import com.azure.core.amqp.AmqpRetryMode;
import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.core.amqp.AmqpTransportType;
import com.azure.core.amqp.ProxyAuthenticationType;
import com.azure.core.amqp.ProxyOptions;
import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.policy.ExponentialBackoffOptions;
import com.azure.core.http.policy.FixedDelayOptions;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.RetryOptions;
import com.azure.core.util.HttpClientOptions;
import com.azure.core.util.UrlBuilder;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import io.pocketbus.ClientOptions;
import io.pocketbus.RetryMode;
import io.pocketbus.ServiceBusConnectionStringProperties;
import io.pocketbus.TransportType;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a namespace is, how to sign in and the client's options, in the terms of the SDK's two builders. */
final class SdkBuilders {
    private static final String SIGNATURE_PREFIX = "SharedAccessSignature ";
    private static final int EMULATOR_HTTP_PORT = 5300;

    /** A string that spells out Azure's messaging port still means 443 for administration. */
    private static final int AMQPS_PORT = 5671;

    private static final int DEFAULT_PROXY_PORT = 80;

    private final ServiceBusConnectionStringProperties address;
    private final @Nullable TokenCredential credential;
    private final ClientOptions options;

    /** A credential, if there is one, takes the place of the connection string's key. */
    SdkBuilders(
            ServiceBusConnectionStringProperties address, @Nullable TokenCredential credential, ClientOptions options) {
        if (address.endpoint().getHost() == null) {
            throw new IllegalArgumentException("'" + address.fullyQualifiedNamespace()
                    + "' is not a host name. It should look like shop.servicebus.windows.net.");
        }
        String signature = address.sharedAccessSignature();
        if (signature != null && !signature.regionMatches(true, 0, SIGNATURE_PREFIX, 0, SIGNATURE_PREFIX.length())) {
            throw new IllegalArgumentException(
                    "A shared access signature must start with '" + SIGNATURE_PREFIX + "'. Pass the whole token.");
        }
        this.address = address;
        this.credential = credential;
        this.options = options;
    }

    ServiceBusConnectionStringProperties address() {
        return address;
    }

    ClientOptions options() {
        return options;
    }

    ServiceBusClientBuilder messaging() {
        boolean webSockets = options.transportType() == TransportType.AMQP_OVER_WEBSOCKET;
        ServiceBusClientBuilder builder = new ServiceBusClientBuilder()
                .connectionString(connectionString())
                .clientOptions(new com.azure.core.util.ClientOptions().setApplicationId(applicationId()))
                .transportType(webSockets ? AmqpTransportType.AMQP_WEB_SOCKETS : AmqpTransportType.AMQP)
                .retryOptions(new AmqpRetryOptions()
                        .setMode(isFixed() ? AmqpRetryMode.FIXED : AmqpRetryMode.EXPONENTIAL)
                        .setMaxRetries(options.retryTotal())
                        .setDelay(firstPause())
                        .setMaxDelay(options.retryBackoffMax())
                        .setTryTimeout(options.tryTimeout()));
        if (credential != null) {
            builder.credential(credential);
        }
        if (options.crossEntityTransactions()) {
            builder.enableCrossEntityTransactions();
        }
        URI gateway = options.customEndpointAddress();
        if (gateway != null) {
            builder.customEndpointAddress(gateway.toString());
        }
        URI proxy = options.httpProxy();
        if (proxy != null) {
            Login login = Login.of(proxy);
            builder.proxyOptions(new ProxyOptions(
                    login == null ? ProxyAuthenticationType.NONE : ProxyAuthenticationType.BASIC,
                    new Proxy(Proxy.Type.HTTP, socketOf(proxy)),
                    login == null ? null : login.user,
                    login == null ? null : login.password));
        }
        return builder;
    }

    ServiceBusAdministrationClientBuilder administration() {
        ServiceBusAdministrationClientBuilder builder = new ServiceBusAdministrationClientBuilder()
                .endpoint("https://" + address.endpoint().getHost())
                .clientOptions(httpOptions())
                .retryOptions(httpRetries());
        String signature = address.sharedAccessSignature();
        if (credential != null) {
            builder.credential(credential);
        } else if (signature != null) {
            // This builder cannot read a signature from a connection string.
            builder.credential(new AzureSasCredential(signature));
        } else {
            builder.connectionString(connectionString());
        }
        // The SDK drops the port and insists on HTTPS, even for an emulator.
        int port = address.endpoint().getPort();
        if (address.useDevelopmentEmulator()) {
            return builder.addPolicy(redirect("http", port < 0 ? EMULATOR_HTTP_PORT : port));
        }
        return port < 0 || port == AMQPS_PORT ? builder : builder.addPolicy(redirect("https", port));
    }

    /** Holds only what the SDK knows, since it refuses any other part. The clients enforce an EntityPath. */
    private String connectionString() {
        String secret = address.sharedAccessKey() == null
                ? "SharedAccessSignature=" + address.sharedAccessSignature()
                : "SharedAccessKeyName=" + address.sharedAccessKeyName() + ";SharedAccessKey="
                        + address.sharedAccessKey();
        return "Endpoint=sb://" + address.fullyQualifiedNamespace() + ";" + secret
                + (address.useDevelopmentEmulator() ? ";UseDevelopmentEmulator=true" : "");
    }

    private static HttpPipelinePolicy redirect(String scheme, int port) {
        return (context, next) -> {
            UrlBuilder url = UrlBuilder.parse(context.getHttpRequest().getUrl());
            context.getHttpRequest().setUrl(url.setScheme(scheme).setPort(port).toString());
            return next.process();
        };
    }

    private HttpClientOptions httpOptions() {
        HttpClientOptions http =
                new HttpClientOptions().setApplicationId(applicationId()).setResponseTimeout(options.tryTimeout());
        URI proxy = options.httpProxy();
        if (proxy != null) {
            var through =
                    new com.azure.core.http.ProxyOptions(com.azure.core.http.ProxyOptions.Type.HTTP, socketOf(proxy));
            Login login = Login.of(proxy);
            http.setProxyOptions(login == null ? through : through.setCredentials(login.user, login.password));
        }
        return http;
    }

    private RetryOptions httpRetries() {
        return isFixed()
                ? new RetryOptions(new FixedDelayOptions(options.retryTotal(), firstPause()))
                : new RetryOptions(new ExponentialBackoffOptions()
                        .setMaxRetries(options.retryTotal())
                        .setBaseDelay(firstPause())
                        .setMaxDelay(options.retryBackoffMax()));
    }

    private boolean isFixed() {
        return options.retryMode() == RetryMode.FIXED;
    }

    private Duration firstPause() {
        Duration factor = options.retryBackoffFactor();
        return factor.compareTo(options.retryBackoffMax()) < 0 ? factor : options.retryBackoffMax();
    }

    /** The SDK refuses spaces in it. */
    private @Nullable String applicationId() {
        String userAgent = options.userAgent();
        return userAgent == null ? null : userAgent.replace(' ', '-');
    }

    private static InetSocketAddress socketOf(URI proxy) {
        return new InetSocketAddress(proxy.getHost(), proxy.getPort() < 0 ? DEFAULT_PROXY_PORT : proxy.getPort());
    }

    /** Not a record, whose text would show the password. */
    private static final class Login {
        private final String user;
        private final String password;

        private Login(String userInfo) {
            String[] parts = userInfo.split(":", 2);
            user = parts[0];
            password = parts.length == 2 ? parts[1] : "";
        }

        static @Nullable Login of(URI proxy) {
            return proxy.getUserInfo() == null ? null : new Login(proxy.getUserInfo());
        }
    }
}
