package io.pocketbus.amqp;

import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.connection.AmqpConnection;
import io.pocketbus.amqp.http.HttpApi;
import io.pocketbus.amqp.transport.Limits;
import io.pocketbus.amqp.transport.Server;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Scheduler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves a namespace to the official Azure SDKs: messaging over AMQP 1.0 and administration over HTTP, on one port.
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
    private final Connection administration;
    private final Scheduler.Cancellable closeWithNamespace;
    private final int port;
    private final int httpPort;
    private final String connectionString;

    private AmqpEndpoint(Builder settings) {
        InetAddress address = settings.resolveHost();
        List<InetSocketAddress> addresses = new ArrayList<>(List.of(new InetSocketAddress(address, settings.port)));
        if (settings.httpPort != null) {
            addresses.add(new InetSocketAddress(address, settings.httpPort));
        }
        Pocketbus bus = settings.bus;
        AccessPolicy policy = settings.policy;
        Limits limits = settings.limits;
        Connection shared = bus.connect();
        administration = shared;
        server = new Server(
                addresses,
                limits,
                socket -> new AmqpConnection(socket, bus, policy, limits),
                (in, out) -> new HttpApi(shared, policy).serve(in, out));
        closeWithNamespace = shared.scheduler().onShutdown(server::stop);
        port = server.port(0);
        httpPort = server.port(addresses.size() - 1);
        connectionString = "Endpoint=sb://" + settings.hostForClients(address) + ":" + port + ";SharedAccessKeyName="
                + settings.keyName + ";SharedAccessKey=" + settings.key + ";UseDevelopmentEmulator=true";
    }

    /** Serves the namespace on a free loopback port, to any client on this machine. */
    public static AmqpEndpoint start(Pocketbus bus) {
        return builder(bus).start();
    }

    /** Prepares an endpoint with a chosen address, port or key. */
    public static Builder builder(Pocketbus bus) {
        return new Builder(bus);
    }

    /** Returns the string that points an SDK's clients here. It includes the key, if there is one. */
    public String connectionString() {
        return connectionString;
    }

    /** Returns the port of the connection string. */
    public int port() {
        return port;
    }

    /** Returns the extra HTTP port, or {@link #port()} if there is none. */
    public int httpPort() {
        return httpPort;
    }

    /** Drops the clients, which frees their locks, and returns once the ports are free. The namespace stays open. */
    @Override
    public void close() {
        closeWithNamespace.cancel();
        server.close();
        administration.close();
    }

    @Override
    public String toString() {
        return "AmqpEndpoint[port=" + port + "]";
    }

    /** Builds and starts an {@link AmqpEndpoint}. */
    public static final class Builder {
        private final Pocketbus bus;
        private @Nullable String host;
        private int port;
        private @Nullable Integer httpPort;
        private AccessPolicy policy = AccessPolicy.open();
        // Without a key, the connection string has the placeholders of Microsoft's emulator.
        private String keyName = "RootManageSharedAccessKey";
        private String key = "SAS_KEY_VALUE";
        private Limits limits = Limits.DEFAULT;

        private Builder(Pocketbus bus) {
            this.bus = Objects.requireNonNull(bus, "bus");
        }

        /** Sets the name or address to listen on; loopback by default. Any other needs a {@linkplain #key key}. */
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

        /**
         * Admits only clients that sign their tokens with this shared access key. Traffic is not encrypted.
         *
         * @throws IllegalArgumentException if either value could not stand in a connection string
         */
        public Builder key(String name, String value) {
            policy = AccessPolicy.requiring(name, value);
            keyName = name;
            key = value;
            return this;
        }

        /**
         * Starts to listen.
         *
         * @throws IllegalArgumentException if the host is unknown, or is not loopback and there is no key
         * @throws IllegalStateException if the namespace is closed
         * @throws java.io.UncheckedIOException if a port is taken
         */
        public AmqpEndpoint start() {
            return new AmqpEndpoint(this);
        }

        Builder limits(Limits value) {
            limits = value;
            return this;
        }

        private InetAddress resolveHost() {
            InetAddress address;
            try {
                address = host == null ? InetAddress.getLoopbackAddress() : InetAddress.getByName(host);
            } catch (UnknownHostException e) {
                throw new IllegalArgumentException(
                        "The host '" + host + "' is unknown. Give a name or address of this machine.", e);
            }
            if (!address.isLoopbackAddress() && policy.isOpen()) {
                throw new IllegalArgumentException("Other machines could reach '" + host
                        + "', so listening there requires a key. Set one, or listen on localhost.");
            }
            return address;
        }

        private String hostForClients(InetAddress address) {
            if (host == null || host.isEmpty() || address.isAnyLocalAddress()) {
                return "localhost";
            }
            return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        }

        private static int checkPort(String name, int value) {
            if (value < 0 || value > 65_535) {
                throw new IllegalArgumentException(name + " must be from 0 to 65535, but was " + value + ".");
            }
            return value;
        }
    }
}
