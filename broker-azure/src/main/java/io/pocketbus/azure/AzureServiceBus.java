package io.pocketbus.azure;

import com.azure.core.credential.TokenCredential;
import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.ServiceBusAdministrationClient;

/**
 * Clients for a namespace such as {@code shop.servicebus.windows.net} that sign in with Microsoft Entra ID. Nothing
 * connects, and no token is asked for, until a client is used.
 */
public final class AzureServiceBus {
    private AzureServiceBus() {}

    /** Returns a client for sending and receiving. */
    public static ServiceBusClient client(String fullyQualifiedNamespace, TokenCredential credential) {
        return ServiceBusClient.fromCredential(fullyQualifiedNamespace, credential);
    }

    /** As {@link #client(String, TokenCredential)}, with options. */
    public static ServiceBusClient client(
            String fullyQualifiedNamespace, TokenCredential credential, ClientOptions options) {
        return ServiceBusClient.fromCredential(fullyQualifiedNamespace, credential, options);
    }

    /** Returns a client for managing entities. */
    public static ServiceBusAdministrationClient admin(String fullyQualifiedNamespace, TokenCredential credential) {
        return ServiceBusAdministrationClient.fromCredential(fullyQualifiedNamespace, credential);
    }

    /** As {@link #admin(String, TokenCredential)}, with options. */
    public static ServiceBusAdministrationClient admin(
            String fullyQualifiedNamespace, TokenCredential credential, ClientOptions options) {
        return ServiceBusAdministrationClient.fromCredential(fullyQualifiedNamespace, credential, options);
    }
}
