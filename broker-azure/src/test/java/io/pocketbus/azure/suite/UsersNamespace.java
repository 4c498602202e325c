package io.pocketbus.azure.suite;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.behaviour.Backend;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** One test's share of the namespace that the user names: the entities with its prefix, on real time. */
final class UsersNamespace implements Backend.Namespace {
    static final String RUN_PREFIX = "pocketbus-" + UUID.randomUUID().toString().substring(0, 8) + "-";

    private static final String VARIABLE = "POCKETBUS_CONNECTION_STRING";
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static Tier actualTier;

    private final String prefix = RUN_PREFIX + TESTS.incrementAndGet() + "-";
    private final ServiceBusAdministrationClient admin;

    UsersNamespace(Tier tier, Dialect dialect) {
        assumeTrue(tier == null ? tier() != Tier.BASIC : tier() == tier, "needs another tier");
        Dialect expected =
                Dialect.valueOf(System.getProperty("dialect", "observed").toUpperCase(Locale.ROOT));
        assumeTrue(dialect == null || dialect == expected, "needs the other dialect");
        admin = newAdmin();
    }

    static synchronized Tier tier() {
        if (actualTier == null) {
            try (ServiceBusAdministrationClient admin = newAdmin()) {
                actualTier = Tier.valueOf(
                        admin.getNamespaceProperties().messagingSku().toUpperCase(Locale.ROOT));
            }
        }
        return actualTier;
    }

    /** Passes one message through, since loading the SDK's classes would use up the first tests' margin of time. */
    static void warmUp() {
        String queue = RUN_PREFIX + "warm-up";
        try (ServiceBusAdministrationClient admin = newAdmin();
                ServiceBusClient client = ServiceBusClient.fromConnectionString(connectionString())) {
            admin.createQueue(queue);
            client.getQueueSender(queue).sendMessage(ServiceBusMessage.of("warm-up"));
            ServiceBusReceiver receiver = client.getQueueReceiver(queue);
            receiver.receiveMessages(1, Duration.ofMinutes(1)).forEach(receiver::completeMessage);
            admin.getQueueRuntimeProperties(queue);
            admin.deleteQueue(queue);
        }
    }

    /** Deletes what tests that were cut short have left. */
    static void deleteLeftovers() {
        try (ServiceBusAdministrationClient admin = newAdmin()) {
            admin.listQueues().stream()
                    .map(QueueProperties::name)
                    .filter(name -> name.startsWith(RUN_PREFIX))
                    .forEach(admin::deleteQueue);
            admin.listTopics().stream()
                    .map(TopicProperties::name)
                    .filter(name -> name.startsWith(RUN_PREFIX))
                    .forEach(admin::deleteTopic);
        }
    }

    @Override
    public ServiceBusClient client(ClientOptions options) {
        return ServiceBusClient.fromConnectionString(connectionString(), options);
    }

    @Override
    public ServiceBusAdministrationClient admin() {
        return admin;
    }

    @Override
    public Optional<VirtualTime> virtualTime() {
        return Optional.empty();
    }

    @Override
    public Optional<Pocketbus> bus() {
        return Optional.empty();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public String prefix() {
        return prefix;
    }

    @Override
    public Duration silence() {
        return Duration.ofSeconds(2);
    }

    @Override
    public void close() {
        admin.close();
    }

    private static ServiceBusAdministrationClient newAdmin() {
        return ServiceBusAdministrationClient.fromConnectionString(connectionString());
    }

    private static String connectionString() {
        String value = System.getenv(VARIABLE);
        if (value == null || value.isBlank()) {
            throw new IllegalStateException(
                    "Set " + VARIABLE + " to a connection string that has the Manage right on the namespace.");
        }
        return value;
    }
}
