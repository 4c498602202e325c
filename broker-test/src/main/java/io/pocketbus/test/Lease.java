package io.pocketbus.test;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.test.faults.Injector;
import io.pocketbus.test.setup.Blueprint;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One test's use of a namespace, with the client that the test is given. */
final class Lease implements AutoCloseable {
    /** How long a processor may pause after failed receives. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    final TestNamespace namespace;

    private final AtomicBoolean ended = new AtomicBoolean();
    private final boolean takesTurn;
    private @Nullable ServiceBusClient client;

    /** A lease for {@code @BeforeAll} and the like takes no turn, since its class's tests run within it. */
    Lease(Blueprint blueprint, boolean forOneTest) {
        namespace = TestNamespace.of(blueprint);
        takesTurn = forOneTest && namespace.isShared();
        if (takesTurn) {
            namespace.turn.acquireUninterruptibly();
            try {
                // The test before may have deleted an entity.
                TestNamespace.of(blueprint).bus().reset();
            } catch (RuntimeException e) {
                namespace.turn.release();
                throw e;
            }
        }
    }

    synchronized ServiceBusClient client() {
        if (client == null) {
            client = namespace.bus().client();
        }
        return client;
    }

    /** Returns the faults and the latest events, or null if the test has closed the namespace. */
    @Nullable
    String story() {
        try {
            Pocketbus bus = namespace.bus();
            return (Hooks.behind(bus.connect()).interceptor() instanceof Injector faults ? faults.report() : "")
                    + bus.history();
        } catch (IllegalStateException closed) {
            return null;
        }
    }

    @Override
    public void close() {
        if (ended.getAndSet(true)) {
            return;
        }
        if (!namespace.isShared()) {
            namespace.close();
        } else if (takesTurn) {
            try {
                tidyUp(namespace.bus());
            } finally {
                namespace.turn.release();
            }
        } else {
            client().close();
        }
    }

    /** Keeps what the test set going out of the next test. */
    private void tidyUp(Pocketbus bus) {
        Hooks hooks = Hooks.behind(bus.connect());
        boolean hadFaults = hooks.interceptor() != null;
        // Closing waits for handlers, and one that never returns must fail this test rather than hang the build.
        hooks.scheduler().execute(client()::close);
        bus.reset();
        Waiting.awaitIdle(bus);
        VirtualTime time = bus.virtualTime();
        if (hadFaults && time != null) {
            time.advance(LONGEST_PAUSE);
        }
        bus.reset();
    }
}
