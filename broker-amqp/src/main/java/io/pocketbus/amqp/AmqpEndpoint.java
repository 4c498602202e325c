package io.pocketbus.amqp;

import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.connection.AmqpConnection;
import io.pocketbus.amqp.http.HttpApi;
import io.pocketbus.amqp.tls.CertificateDirectory;
import io.pocketbus.amqp.tls.HostNames;
import io.pocketbus.amqp.tls.JvmTrust;
import io.pocketbus.amqp.tls.PemFiles;
import io.pocketbus.amqp.tls.SelfSigned;
import io.pocketbus.amqp.tls.ServerCertificate;
import io.pocketbus.amqp.transport.Limits;
import io.pocketbus.amqp.transport.Server;
import io.pocketbus.amqp.transport.Services;
import io.pocketbus.amqp.web.WebHandler;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Scheduler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Serves a namespace to Microsoft's SDKs and other clients. One port takes AMQP 1.0, AMQP over WebSocket and HTTP, each
 * with or without TLS.
 *
 * <pre>{@code
 * try (AmqpEndpoint endpoint = AmqpEndpoint.start(bus)) {
 *     var builder = new ServiceBusClientBuilder().connectionString(endpoint.connectionString());
 * }
 * }</pre>
 *
 * <p>The endpoint closes with its namespace, and does not keep the JVM alive.
 */
public final class AmqpEndpoint implements AutoCloseable {
    private final Server server;
    private final Connection httpConnection;
    private final Scheduler.Cancellable closeWithNamespace;
    private final Supplier<ServerCertificate> certificate;
    private final boolean allowsPlainText;
    private final int httpPort;
    private final String fullyQualifiedNamespace;
    private final String tlsConnectionString;

    private AmqpEndpoint(Builder settings) {
        Pocketbus bus = settings.bus;
        Limits limits = settings.limits;
        InetAddress address = settings.resolveHost();
        settings.requireGuardedMounts();
        certificate = settings.certificateFor(address);
        allowsPlainText = address.isLoopbackAddress() || settings.allowsPlainText;
        httpConnection = Adapters.connect(bus);
        AccessPolicy policy = new AccessPolicy(
                settings.keys(),
                settings.bearerTokens,
                new ServiceBusAdministrationClient(httpConnection.administration()));
        HttpApi http = new HttpApi(httpConnection, policy, allowsPlainText, settings.mounts);
        Services.Amqp amqp = new Services.Amqp(
                socket -> new AmqpConnection(socket, bus, policy, limits), allowsPlainText, http::objectToWebSocket);
        server = new Server(
                settings.addresses(address),
                limits,
                new Services(http, amqp, () -> certificate.get().serverContext()));
        closeWithNamespace = httpConnection.scheduler().onShutdown(server::stop);
        httpPort = ports().get(settings.httpPort == null ? 0 : 1);
        fullyQualifiedNamespace = settings.hostForClients(address) + ":" + port();
        tlsConnectionString = "Endpoint=sb://" + fullyQualifiedNamespace + ";" + settings.keyFields();
    }

    /** Serves the namespace on a free loopback port, to any client on this machine. */
    public static AmqpEndpoint start(Pocketbus bus) {
        return builder(bus).start();
    }

    /** Prepares an endpoint with a chosen address, port, key or certificate. */
    public static Builder builder(Pocketbus bus) {
        return new Builder(bus);
    }

    /**
     * Returns the string that points an SDK's clients here, with the key if there is one. It asks for plain text, unless
     * the endpoint {@linkplain Builder#allowPlainText serves only TLS}.
     */
    public String connectionString() {
        return allowsPlainText ? tlsConnectionString + ";UseDevelopmentEmulator=true" : tlsConnectionString;
    }

    /** Returns a connection string without {@code UseDevelopmentEmulator}, with which the SDKs use TLS. */
    public String tlsConnectionString() {
        return tlsConnectionString;
    }

    /**
     * Returns the host and port, such as {@code localhost:5672}, for a client that signs in with a token credential.
     * Java's messaging clients take no port in a namespace: give them {@code "https://"} and this as their
     * {@code customEndpointAddress}.
     */
    public String fullyQualifiedNamespace() {
        return fullyQualifiedNamespace;
    }

    /** Returns a context for TLS clients, which trusts this endpoint and nothing else. */
    public SSLContext sslContext() {
        return certificate.get().clientContext();
    }

    /**
     * Returns the certificate that TLS clients must trust. Unless the builder was told otherwise, it is made on first
     * use, is shared by the endpoints of this JVM, and has a key that is never written anywhere.
     */
    public String certificatePem() {
        return certificate.get().pem();
    }

    /**
     * Adds the certificate to what this JVM trusts by default, and removes nothing. Microsoft's Java SDK has no other
     * way to trust one. This replaces the default {@link SSLContext} and the system properties
     * {@code javax.net.ssl.trustStore*}. The SDK's HTTP clients read those once in a JVM, so call this before the first
     * of them is used.
     *
     * @throws IllegalStateException if other code has replaced the default context, whose trust cannot be read
     */
    public void trustInThisJvm() {
        JvmTrust.add(certificate.get());
    }

    /** Returns the port of the connection string. */
    public int port() {
        return ports().get(0);
    }

    /** Returns the extra HTTP port, or {@link #port()} if there is none. */
    public int httpPort() {
        return httpPort;
    }

    /** Returns every port: that of the connection string, the HTTP port if there is one, and the additional ones. */
    public List<Integer> ports() {
        return server.ports();
    }

    /** Completes when the endpoint has closed, by itself or with its namespace. It fails if the endpoint has died. */
    public CompletionStage<Void> whenClosed() {
        return server.ended();
    }

    /** Drops the clients, and returns once the ports are free. The namespace stays open. */
    @Override
    public void close() {
        closeWithNamespace.cancel();
        server.close();
        httpConnection.close();
    }

    @Override
    public String toString() {
        return "AmqpEndpoint[port=" + port() + "]";
    }

    /** Builds and starts an {@link AmqpEndpoint}. */
    public static final class Builder {
        private final Pocketbus bus;
        private final List<Integer> additionalPorts = new ArrayList<>();
        private final Map<String, AuthorizationRule> furtherKeys = new LinkedHashMap<>();
        private final Map<String, Set<Right>> bearerTokens = new HashMap<>();
        private final List<String> certificateHosts = new ArrayList<>();
        private final Map<String, WebHandler> mounts = new HashMap<>();
        private @Nullable String host;
        private int port;
        private @Nullable Integer httpPort;
        private @Nullable AuthorizationRule mainKey;
        private @Nullable Path certificateDirectory;
        private @Nullable Supplier<ServerCertificate> ownCertificate;
        private boolean allowsPlainText;
        private Limits limits = Limits.DEFAULT;

        private Builder(Pocketbus bus) {
            this.bus = Objects.requireNonNull(bus, "bus");
        }

        /**
         * Sets the name or address to listen on; loopback by default. Any other needs a {@linkplain #key key}, and
         * serves only TLS unless {@linkplain #allowPlainText told otherwise}.
         */
        public Builder host(String value) {
            host = Objects.requireNonNull(value, "host");
            return this;
        }

        /** Sets the port; 0, the default, takes any free one. */
        public Builder port(int value) {
            port = checkPort("port", value);
            return this;
        }

        /** Listens on a second port too, for scripts that expect the emulator's HTTP port; 0 takes any free one. */
        public Builder httpPort(int value) {
            httpPort = checkPort("httpPort", value);
            return this;
        }

        /** Listens on one more port, with every protocol, for clients that insist on 5671 or 443. */
        public Builder additionalPort(int value) {
            additionalPorts.add(checkPort("additionalPort", value));
            return this;
        }

        /** Serves clients without TLS even off loopback, where the network can then read messages and credentials. */
        public Builder allowPlainText() {
            allowsPlainText = true;
            return this;
        }

        /**
         * Sets the key of the connection string, which has every right. Once there is a key or a bearer token, the
         * endpoint admits only those, and the keys of the entities' own authorization rules.
         *
         * @throws IllegalArgumentException if either value could not stand in a connection string
         */
        public Builder key(String name, String value) {
            mainKey = keyOf(name, value, EnumSet.allOf(Right.class));
            return this;
        }

        /**
         * Adds a key for the whole namespace that has only these rights. Managing includes sending and listening. If no
         * key has every right, the first of these is that of the connection string.
         *
         * @throws IllegalArgumentException if either value could not stand in a connection string
         */
        public Builder key(String name, String value, Right right, Right... moreRights) {
            furtherKeys.put(name, keyOf(name, value, EnumSet.of(right, moreRights)));
            return this;
        }

        /** Admits clients whose token credential gives exactly this token, with every right, and with no expiry. */
        public Builder bearerToken(String token) {
            return bearerToken(token, Right.MANAGE);
        }

        /** Admits clients whose token credential gives exactly this token, with only these rights. */
        public Builder bearerToken(String token, Right right, Right... moreRights) {
            checkCredential("bearer token", token);
            bearerTokens.put(token, EnumSet.of(right, moreRights));
            return this;
        }

        /**
         * Has the certificate name this host too, beside {@code localhost}, the loopback addresses and the
         * {@linkplain #host host}. When listening on all addresses, the first is the host of the connection string.
         *
         * @throws IllegalArgumentException if it is not one host name or IP address
         */
        public Builder certificateHost(String value) {
            certificateHosts.add(HostNames.check(value));
            return this;
        }

        /**
         * Keeps the certificate in this directory as {@code pocketbus.pem}, and its key as {@code pocketbus.key}, which
         * only its owner can read. It is reused for as long as it is in date and names the hosts.
         */
        public Builder certificateDirectory(Path value) {
            certificateDirectory = Objects.requireNonNull(value, "certificateDirectory");
            return this;
        }

        /** Serves your own certificate: PEM files, which may be one, of its chain and its unencrypted PKCS #8 key. */
        public Builder certificate(Path certificateFile, Path keyFile) {
            Objects.requireNonNull(certificateFile, "certificateFile");
            Objects.requireNonNull(keyFile, "keyFile");
            ownCertificate = () -> PemFiles.read(certificateFile, keyFile);
            return this;
        }

        /**
         * Gives a handler the HTTP requests whose path starts with this segment, such as {@code $explorer}. The endpoint's
         * keys and its guard against web pages do not apply to them.
         *
         * @throws IllegalArgumentException if the segment does not start with {@code $}, and so could name an entity
         */
        public Builder mount(String segment, WebHandler handler) {
            if (!segment.startsWith("$") || segment.contains("/")) {
                throw new IllegalArgumentException(
                        "A mount is one segment that starts with $, such as $explorer, but was '" + segment + "'.");
            }
            mounts.put(segment, Objects.requireNonNull(handler, "handler"));
            return this;
        }

        /**
         * Starts to listen.
         *
         * @throws IllegalArgumentException if the host is unknown, or is not loopback and there is no key, if the
         *     certificate cannot be used, or if there is a key or token and a mounted handler admits anyone
         * @throws IllegalStateException if the namespace is closed
         * @throws java.io.UncheckedIOException if a port is taken, or a certificate cannot be read or kept
         */
        public AmqpEndpoint start() {
            return new AmqpEndpoint(this);
        }

        Builder limits(Limits value) {
            limits = value;
            return this;
        }

        private void requireGuardedMounts() {
            mounts.forEach((segment, handler) -> {
                if (hasCredentials() && handler.admitsAnyone()) {
                    throw new IllegalArgumentException("The endpoint admits only clients with a key or token, but /"
                            + segment + " would admit anyone. Mount it with a key.");
                }
            });
        }

        private boolean hasCredentials() {
            return !keys().isEmpty() || !bearerTokens.isEmpty();
        }

        private InetAddress resolveHost() {
            InetAddress address;
            try {
                address = host == null ? InetAddress.getLoopbackAddress() : InetAddress.getByName(host);
            } catch (UnknownHostException e) {
                throw new IllegalArgumentException(
                        "The host '" + host + "' is unknown. Give a name or address of this machine.", e);
            }
            if (!address.isLoopbackAddress() && !hasCredentials()) {
                throw new IllegalArgumentException("Other machines could reach '" + host
                        + "', so listening there requires a key. Set one, or listen on localhost.");
            }
            return address;
        }

        private List<InetSocketAddress> addresses(InetAddress address) {
            List<Integer> ports = new ArrayList<>(httpPort == null ? List.of(port) : List.of(port, httpPort));
            ports.addAll(additionalPorts);
            return ports.stream()
                    .map(each -> new InetSocketAddress(address, each))
                    .toList();
        }

        private String hostForClients(InetAddress address) {
            String name = namedHost(address);
            if (name == null) {
                name = address.isAnyLocalAddress() && !certificateHosts.isEmpty()
                        ? certificateHosts.get(0)
                        : "localhost";
            }
            return name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name;
        }

        private @Nullable String namedHost(InetAddress address) {
            return host == null || host.isEmpty() || address.isAnyLocalAddress() ? null : host;
        }

        /** Files are read now, so that a mistake in them stops the start. A certificate in memory can wait. */
        private Supplier<ServerCertificate> certificateFor(InetAddress address) {
            if (ownCertificate != null && (certificateDirectory != null || !certificateHosts.isEmpty())) {
                throw new IllegalArgumentException("A certificate directory or host is for the certificate that"
                        + " Pocketbus makes. Leave them out when you give your own.");
            }
            List<String> hosts = new ArrayList<>(certificateHosts);
            String named = namedHost(address);
            if (named != null) {
                hosts.add(named);
            }
            ServerCertificate fromFiles;
            if (ownCertificate != null) {
                fromFiles = ownCertificate.get();
            } else if (certificateDirectory != null) {
                fromFiles =
                        new CertificateDirectory(certificateDirectory).certificateFor(HostNames.withLoopback(hosts));
            } else {
                return () -> SelfSigned.ofThisJvm(HostNames.withLoopback(hosts));
            }
            return () -> fromFiles;
        }

        private List<AuthorizationRule> keys() {
            List<AuthorizationRule> keys = new ArrayList<>(furtherKeys.values());
            if (mainKey != null) {
                keys.add(0, mainKey);
            }
            return keys;
        }

        /** Without a key, the connection string has the placeholders of Microsoft's emulator. */
        private String keyFields() {
            AuthorizationRule key = keys().isEmpty()
                    ? new AuthorizationRule(AccessPolicy.ROOT_KEY_NAME, "SAS_KEY_VALUE", null, Set.of())
                    : keys().get(0);
            return "SharedAccessKeyName=" + key.keyName() + ";SharedAccessKey=" + key.primaryKey();
        }

        private static AuthorizationRule keyOf(String name, String value, Set<Right> rights) {
            checkCredential("key name", name);
            checkCredential("key", value);
            return new AuthorizationRule(name, value, null, rights);
        }

        private static void checkCredential(String what, String value) {
            if (value.isEmpty() || value.chars().anyMatch(c -> c == ';' || c <= ' ')) {
                throw new IllegalArgumentException("The " + what + " must not be empty or hold a semicolon, a space or"
                        + " a control character, because it stands in connection strings or headers.");
            }
        }

        private static int checkPort(String name, int value) {
            if (value < 0 || value > 65_535) {
                throw new IllegalArgumentException(name + " must be from 0 to 65535, but was " + value + ".");
            }
            return value;
        }
    }
}
