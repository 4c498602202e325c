package io.pocketbus.behaviour;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Where the behaviour suite gets its namespaces. The first {@link ServiceLoader} provider on the class path is used;
 * without one, the suite runs in process.
 */
public interface Backend {
    /**
     * Opens a namespace for one test. A back end that cannot meet a need aborts the test by a JUnit assumption.
     *
     * @param tier the tier that the test needs, or null for Standard or Premium
     * @param dialect the dialect that the test needs, or null for either
     */
    Namespace open(Tier tier, Dialect dialect);

    /** One test's view of a namespace. */
    interface Namespace extends AutoCloseable {
        /** Returns a new client, which the suite closes. */
        ServiceBusClient client(ClientOptions options);

        /** Returns the administration client, which {@link #close} closes. */
        ServiceBusAdministrationClient admin();

        /** Returns the broker's clock, if it is virtual. */
        Optional<VirtualTime> virtualTime();

        /** Returns the broker, if it runs in this JVM. */
        Optional<Pocketbus> bus();

        /** Tells whether calls cross a network, so that they take time and lock deadlines follow the real clock. */
        boolean isRemote();

        /** Returns what every entity name starts with. If it is not empty, the suite deletes those entities. */
        default String prefix() {
            return "";
        }

        /** Returns how long a remote receive listens before the suite concludes that nothing will come. */
        default Duration silence() {
            return Duration.ofSeconds(1);
        }

        /** Returns the longest wait on real time; a test that needs a longer one is skipped. */
        default Duration longestWait() {
            return Duration.ofSeconds(45);
        }

        @Override
        void close();
    }
}
