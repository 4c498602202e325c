package io.pocketbus.core.discovery;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusConnectionStringProperties;
import io.pocketbus.spi.BackendProvider;
import io.pocketbus.spi.Connection;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The open namespaces whose connection string has been asked for, by host name. */
public final class InProcessNamespaces implements BackendProvider {
    private static final Map<String, Supplier<Connection>> BY_HOST = new ConcurrentHashMap<>();
    private static final AtomicLong CREATED = new AtomicLong();

    /** For {@link java.util.ServiceLoader}. */
    public InProcessNamespaces() {}

    /** Returns a host name that no other namespace of this JVM has, and that no resolver answers for. */
    public static String uniqueHost(String name) {
        return name.toLowerCase(Locale.ROOT) + "-" + CREATED.incrementAndGet() + IN_PROCESS_HOST_SUFFIX;
    }

    /** Makes the host reachable, and keeps its namespace alive, until {@link #withdraw}. */
    public static void publish(String host, Supplier<Connection> connections) {
        BY_HOST.put(host, connections);
    }

    /** Forgets the host. */
    public static void withdraw(String host) {
        BY_HOST.remove(host);
    }

    @Override
    public @Nullable Connection connect(ServiceBusConnectionStringProperties properties, ClientOptions options) {
        String host = properties.fullyQualifiedNamespace().toLowerCase(Locale.ROOT);
        if (!host.endsWith(IN_PROCESS_HOST_SUFFIX)) {
            return null;
        }
        Supplier<Connection> connections = BY_HOST.get(host);
        if (connections == null) {
            throw new ServiceBusConnectionException("The Pocketbus namespace at " + host + " has been closed, or lives"
                    + " in another JVM. Use the connectionString() of an open one; to reach it from another process,"
                    + " serve it with broker-amqp.");
        }
        return connections.get();
    }
}
