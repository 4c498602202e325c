/** An Azure Service Bus namespace inside the JVM. */
module io.pocketbus.core {
    requires transitive io.pocketbus;
    requires com.fasterxml.jackson.databind;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.core;
}
