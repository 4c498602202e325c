/** An Azure Service Bus namespace inside the JVM. */
module io.pocketbus.core {
    requires transitive io.pocketbus;
    requires com.fasterxml.jackson.databind;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.core;

    provides io.pocketbus.spi.BackendProvider with
            io.pocketbus.core.discovery.InProcessNamespaces;
}
