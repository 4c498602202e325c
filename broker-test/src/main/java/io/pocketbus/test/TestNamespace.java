package io.pocketbus.test;

import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.test.report.Incidents;
import io.pocketbus.test.sdk.SdkFollower;
import io.pocketbus.test.setup.Annotations;
import io.pocketbus.test.setup.Blueprint;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A namespace for tests, with its endpoint, and with Microsoft's SDK on its time. The extension makes one for each test,
 * or for the tests that share it. Another framework {@linkplain #open opens} its own, and runs each test between {@link
 * #beginTest} and {@link TestRun#end}.
 */
public final class TestNamespace implements AutoCloseable {
    private static final Map<String, TestNamespace> SHARED = new HashMap<>();

    /** Held by the test that is using a namespace which outlives it. */
    final Semaphore turn = new Semaphore(1, true);

    final Hooks hooks;
    final Incidents incidents = new Incidents();
    final Blueprint blueprint;

    private final Pocketbus bus;
    private final SdkFollower sdk;
    private @Nullable OptionalClients clients;

    private TestNamespace(Blueprint blueprint) {
        this.blueprint = blueprint.copy();
        bus = blueprint.build();
        hooks = Adapters.hooks(bus);
        hooks.observe(incidents);
        sdk = SdkFollower.start(hooks);
        hooks.scheduler().onShutdown(hooks.idleness().addProbe(new NewThreads()::findsQuiet)::cancel);
        applicationClock(blueprint.applicationClock);
        try (Binding unused = bindThread()) {
            blueprint.setUp.accept(bus);
        } catch (RuntimeException e) {
            bus.close();
            throw e;
        }
    }

    /** Makes a namespace that lasts until it is closed. */
    public static TestNamespace open(Blueprint blueprint) {
        return new TestNamespace(blueprint);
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
        return shared(blueprint);
    }

    /** Returns the namespace that the blueprint names, for a caller who is about to start clients on this thread. */
    static TestNamespace shared(Blueprint blueprint) {
        TestNamespace shared = named(blueprint);
        shared.createMissing(blueprint);
        shared.sdk.claimThread();
        return shared;
    }

    /** Returns the namespace that the blueprint names, without touching what a running test has done to it. */
    static TestNamespace named(Blueprint blueprint) {
        synchronized (SHARED) {
            TestNamespace shared = SHARED.computeIfAbsent(blueprint.sharedName, name -> new TestNamespace(blueprint));
            shared.blueprint.absorb(blueprint);
            return shared;
        }
    }

    synchronized void createMissing(Blueprint entities) {
        entities.complete(bus);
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
        return clients().connectionString();
    }

    /**
     * Returns the {@code AmqpEndpoint}, a new JMS {@code ConnectionFactory}, or a new {@code ServiceBusClientBuilder} or administration client of
     * Microsoft's SDK that leads to it and retries within milliseconds. The first call starts the endpoint.
     *
     * @throws IllegalArgumentException if the type is none of those
     * @throws IllegalStateException if broker-amqp is not among the test's dependencies
     */
    public <T> T provide(Class<T> type) {
        return type.cast(clients().provide(type));
    }

    /** Says which clock the code under test reads. */
    public void applicationClock(ApplicationClock clock) {
        hooks.remoteClients().applicationClock(clock == ApplicationClock.REAL ? Clock.systemUTC() : null);
    }

    /**
     * Gives this namespace the SDK clients that this thread starts, and those of the threads that it creates: their
     * timers follow its time, and waiting sees their work. A test's thread is bound from its beginning.
     */
    public Binding bindThread() {
        return sdk.bindThread()::run;
    }

    /**
     * Stops this namespace's SDK clients before they connect to anything but the endpoint of a test's namespace.
     *
     * @param refusal is given the host and port, and throws the {@link IllegalStateException} that explains the refusal
     */
    public void refuseOtherEndpoints(Consumer<String> refusal) {
        sdk.refuseOtherEndpoints(refusal);
    }

    /** Waits as {@link Waiting#awaitIdle(Pocketbus)} does. By then, SDK consumers that were started have attached. */
    public void awaitIdle() {
        Waiting.awaitIdle(bus);
    }

    /** Tells the test's report what a handler threw. A failed assertion among its causes fails the test. */
    public void handlerFailed(@Nullable String entityPath, @Nullable String messageId, Throwable failure) {
        incidents.handlerFailed(entityPath, messageId, failure);
    }

    /**
     * Waits until no other test is using the namespace, resets it, and creates the entities that it lacks: its own and
     * those of the blueprint, whose other settings are not used. End the test on the same thread.
     *
     * @throws IllegalArgumentException if the blueprint wants other settings for an entity than the namespace has
     */
    public TestRun beginTest(Blueprint entities) {
        return TestRun.takingTurn(this, entities);
    }

    /** Stops the endpoint and closes the namespace. */
    @Override
    public synchronized void close() {
        // The namespace goes first, so that clients which were left open do not try to reconnect.
        bus.close();
        if (clients != null) {
            clients.close();
        }
    }

    private synchronized OptionalClients clients() {
        if (clients == null) {
            try {
                clients = new OptionalClients(bus);
            } catch (NoClassDefFoundError e) {
                throw new IllegalStateException("The official SDKs need the dependency io.pocketbus:broker-amqp.", e);
            }
            sdk.expectConnections(clients.hostAndPort());
        }
        return clients;
    }

    /** A thread's binding to a namespace. */
    public interface Binding extends AutoCloseable {
        /** Ends the binding. Call it on the same thread. */
        @Override
        void close();
    }
}
