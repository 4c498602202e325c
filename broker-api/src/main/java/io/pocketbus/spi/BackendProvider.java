package io.pocketbus.spi;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusConnectionStringProperties;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A kind of back end, which {@link ServiceLoader} finds. Providers are asked in no particular order. */
public interface BackendProvider {
    /** How the host name of an in-process namespace ends. A remote back end must decline such a host. */
    String IN_PROCESS_HOST_SUFFIX = ".pocketbus.invalid";

    /** Connects to the namespace that the connection string names, or returns null if it is another back end's. */
    @Nullable
    Connection connect(ServiceBusConnectionStringProperties properties, ClientOptions options);

    /** Connects with a credential, or returns null if the namespace or the kind of credential is another's. */
    default @Nullable Connection connect(String fullyQualifiedNamespace, Object credential, ClientOptions options) {
        return null;
    }
}
