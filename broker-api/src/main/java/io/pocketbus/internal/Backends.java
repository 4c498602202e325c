package io.pocketbus.internal;

import static java.util.Objects.requireNonNull;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusConnectionStringProperties;
import io.pocketbus.spi.BackendProvider;
import io.pocketbus.spi.Connection;
import java.util.Locale;
import java.util.ServiceLoader;

/** Finds the back end that serves a namespace. */
public final class Backends {
    private Backends() {}

    /** Connects to the namespace that a connection string names. */
    public static Connection connect(ServiceBusConnectionStringProperties properties, ClientOptions options) {
        requireNonNull(options, "options");
        for (BackendProvider provider : providers()) {
            Connection connection = provider.connect(properties, options);
            if (connection != null) {
                return connection;
            }
        }
        String host = properties.fullyQualifiedNamespace();
        String module = host.toLowerCase(Locale.ROOT).endsWith(BackendProvider.IN_PROCESS_HOST_SUFFIX)
                ? "broker-core"
                : "broker-azure";
        throw new IllegalArgumentException(
                "No back end can connect to " + host + ". Add the dependency io.pocketbus:" + module + ".");
    }

    /** Connects to a namespace with a credential. */
    public static Connection connect(String fullyQualifiedNamespace, Object credential, ClientOptions options) {
        requireNonNull(fullyQualifiedNamespace, "fullyQualifiedNamespace");
        requireNonNull(credential, "credential");
        requireNonNull(options, "options");
        if (fullyQualifiedNamespace.isBlank() || fullyQualifiedNamespace.contains("=")) {
            // Not echoed: a connection string passed here by mistake holds a key.
            throw new IllegalArgumentException("fullyQualifiedNamespace must be a host name, such as"
                    + " shop.servicebus.windows.net. For a connection string, use fromConnectionString.");
        }
        for (BackendProvider provider : providers()) {
            Connection connection = provider.connect(fullyQualifiedNamespace, credential, options);
            if (connection != null) {
                return connection;
            }
        }
        throw new IllegalArgumentException("No back end can connect to " + fullyQualifiedNamespace + " with a "
                + credential.getClass().getName() + ". For Azure, add the dependency io.pocketbus:broker-azure and"
                + " pass one of Azure's credentials. For a Pocketbus namespace, use its connection string.");
    }

    private static ServiceLoader<BackendProvider> providers() {
        return ServiceLoader.load(BackendProvider.class, BackendProvider.class.getClassLoader());
    }
}
