/** A JUnit extension, assertions, waiting and faults for tests that use Azure Service Bus. */
@SuppressWarnings("requires-transitive-automatic") // Awaitility has a stable module name, but no descriptor.
module io.pocketbus.test {
    requires transitive io.pocketbus.core;
    requires transitive org.assertj.core;
    requires transitive org.awaitility;
    requires transitive org.junit.jupiter.api;
    requires static com.azure.messaging.servicebus;
    requires static io.pocketbus.amqp;
    requires static jakarta.messaging;
    requires static java.naming;
    requires static org.jspecify;

    exports io.pocketbus.test;
    // For frameworks that are built on the test kit, such as broker-spring.
    exports io.pocketbus.test.sdk;
    exports io.pocketbus.test.setup;
}
