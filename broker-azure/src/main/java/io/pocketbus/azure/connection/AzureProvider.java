package io.pocketbus.azure.connection;

import com.azure.core.credential.AzureNamedKey;
import com.azure.core.credential.AzureNamedKeyCredential;
import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusConnectionStringProperties;
import io.pocketbus.spi.BackendProvider;
import io.pocketbus.spi.Connection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Takes every namespace that is not in this process. */
public final class AzureProvider implements BackendProvider {
    /** Called by {@link java.util.ServiceLoader}. */
    public AzureProvider() {}

    @Override
    public @Nullable Connection connect(ServiceBusConnectionStringProperties properties, ClientOptions options) {
        return isInProcess(properties.fullyQualifiedNamespace())
                ? null
                : new AzureConnection(new SdkBuilders(properties, null, options));
    }

    @Override
    public @Nullable Connection connect(String fullyQualifiedNamespace, Object credential, ClientOptions options) {
        if (isInProcess(fullyQualifiedNamespace)) {
            return null;
        }
        if (credential instanceof TokenCredential tokens) {
            // The key only satisfies the parser: the credential replaces it.
            var address = properties(fullyQualifiedNamespace, "SharedAccessKeyName=none;SharedAccessKey=none");
            return new AzureConnection(new SdkBuilders(address, tokens, options));
        }
        if (credential instanceof AzureNamedKeyCredential named) {
            AzureNamedKey key = named.getAzureNamedKey();
            String secret = "SharedAccessKeyName=" + key.getName() + ";SharedAccessKey=" + key.getKey();
            return connect(properties(fullyQualifiedNamespace, secret), options);
        }
        if (credential instanceof AzureSasCredential sas) {
            return connect(properties(fullyQualifiedNamespace, "SharedAccessSignature=" + sas.getSignature()), options);
        }
        return null;
    }

    private static ServiceBusConnectionStringProperties properties(String namespace, String secret) {
        String endpoint = namespace.contains("://") ? namespace : "sb://" + namespace;
        return ServiceBusConnectionStringProperties.parse("Endpoint=" + endpoint + ";" + secret);
    }

    private static boolean isInProcess(String host) {
        return host.toLowerCase(Locale.ROOT).endsWith(IN_PROCESS_HOST_SUFFIX);
    }
}
