package io.pocketbus.test;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.setup.Annotations;
import io.pocketbus.test.setup.Blueprint;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The namespace that the extension has made for a test, or for the tests that share it. */
public final class TestNamespace {
    static final String AMQP_ENDPOINT = "io.pocketbus.amqp.AmqpEndpoint";

    private static final Map<String, TestNamespace> SHARED = new HashMap<>();

    /** Held by the test that is using a shared namespace. */
    final Semaphore turn = new Semaphore(1, true);

    private final Blueprint blueprint;
    private final Pocketbus bus;
    private @Nullable AutoCloseable endpoint;

    private TestNamespace(Blueprint blueprint) {
        this.blueprint = blueprint;
        bus = blueprint.build();
    }

    /**
     * Returns the shared namespace of a class marked {@code @PocketbusTest(shared = "...")}, with its entities. It can
     * be called before any test has begun, as from Spring's {@code @DynamicPropertySource}.
     *
     * @throws IllegalArgumentException if the class does not share its namespace
     */
    public static TestNamespace sharedBy(Class<?> testClass) {
        Blueprint blueprint = new Blueprint();
        Annotations.read(testClass, blueprint);
        if (blueprint.sharedName == null) {
            throw new IllegalArgumentException(testClass.getName() + " has a new namespace for each test. Mark it"
                    + " @PocketbusTest(shared = \"a-name\"), or take a Pocketbus as a parameter of the test.");
        }
        return of(blueprint);
    }

    static TestNamespace of(Blueprint blueprint) {
        if (blueprint.sharedName == null) {
            return new TestNamespace(blueprint);
        }
        synchronized (SHARED) {
            TestNamespace shared =
                    SHARED.computeIfAbsent(blueprint.sharedName, name -> new TestNamespace(blueprint.copy()));
            shared.blueprint.absorb(blueprint);
            blueprint.complete(shared.bus);
            return shared;
        }
    }

    /** Returns the namespace itself. */
    public Pocketbus bus() {
        return bus;
    }

    /**
     * Returns its virtual time.
     *
     * @throws IllegalStateException if it follows the real clock
     */
    public VirtualTime time() {
        VirtualTime time = bus.virtualTime();
        if (time == null) {
            throw new IllegalStateException("This namespace follows the real clock. Remove realTime to control time.");
        }
        return time;
    }

    /**
     * Returns the connection string for the official SDKs, and on the first call starts the AMQP endpoint behind it.
     *
     * @throws IllegalStateException if broker-amqp is not among the test's dependencies
     */
    public String amqpConnectionString() {
        try {
            Class<?> type = Class.forName(AMQP_ENDPOINT);
            return (String) type.getMethod("connectionString").invoke(amqpEndpoint(type));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The official SDKs need the dependency io.pocketbus:broker-amqp.", e);
        }
    }

    /** Reflection keeps broker-amqp optional. */
    synchronized Object amqpEndpoint(Class<?> type) {
        try {
            if (endpoint == null) {
                endpoint =
                        (AutoCloseable) type.getMethod("start", Pocketbus.class).invoke(null, bus);
            }
            return endpoint;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The AMQP endpoint did not start.", e);
        }
    }

    boolean isShared() {
        return blueprint.sharedName != null;
    }

    synchronized void close() {
        try (bus) {
            if (endpoint != null) {
                endpoint.close();
            }
        } catch (Exception e) {
            throw new IllegalStateException("The AMQP endpoint did not stop.", e);
        }
    }
}
