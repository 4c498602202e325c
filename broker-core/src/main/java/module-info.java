/** An Azure Service Bus namespace inside the JVM. */
module io.pocketbus.core {
    requires transitive io.pocketbus;
    requires com.fasterxml.jackson.databind;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.core;
    // For the test kit, the explorer and endpoints. A build tool may put those on the class path, where they have no
    // name.
    exports io.pocketbus.core.faults;
    exports io.pocketbus.core.hooks;
    exports io.pocketbus.core.inspect;
    exports io.pocketbus.core.jms;
    exports io.pocketbus.core.time;

    provides io.pocketbus.spi.BackendProvider with
            io.pocketbus.core.discovery.InProcessNamespaces;
}
