/** An Azure Service Bus namespace inside the JVM. */
@SuppressWarnings("module") // The test kit is compiled after this module.
module io.pocketbus.core {
    requires transitive io.pocketbus;
    requires com.fasterxml.jackson.databind;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.core;
    exports io.pocketbus.core.hooks to
            io.pocketbus.test;

    provides io.pocketbus.spi.BackendProvider with
            io.pocketbus.core.discovery.InProcessNamespaces;
}
