/** The Pocketbus clients on Azure Service Bus, through Microsoft's SDK. */
module io.pocketbus.azure {
    requires transitive io.pocketbus;
    requires transitive com.azure.core;
    requires com.azure.messaging.servicebus;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.azure;

    provides io.pocketbus.spi.BackendProvider with
            io.pocketbus.azure.connection.AzureProvider;
}
