package io.pocketbus.test;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.report.FailureStory;
import io.pocketbus.test.report.FinalChecks;
import io.pocketbus.test.setup.Blueprint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** One test's use of a namespace, from {@link TestNamespace#beginTest} to {@link #end}. */
public final class TestRun {
    /** How long a processor may pause after failed receives. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    /** A test that has failed may have left a handler waiting for it. */
    private static final Duration WAIT_AFTER_FAILURE = Duration.ofSeconds(1);

    private final TestNamespace namespace;
    private final Tenure tenure;
    private final boolean dialectNamed;
    private final TestNamespace.Binding binding;
    private final AtomicBoolean ended = new AtomicBoolean();
    private @Nullable ServiceBusClient client;

    private TestRun(TestNamespace namespace, Tenure tenure, Blueprint blueprint) {
        this.namespace = namespace;
        this.tenure = tenure;
        dialectNamed = blueprint.dialect != null;
        binding = namespace.bindThread();
        if (tenure != Tenure.CLASS) {
            namespace.hooks.idleness().beginTest();
        }
    }

    /** Begins a test on a namespace of its own. */
    static TestRun owning(Blueprint blueprint) {
        return new TestRun(TestNamespace.open(blueprint), Tenure.OWNER, blueprint);
    }

    /** Serves {@code @BeforeAll} and the like. It takes no turn, since its class's tests run within it. */
    static TestRun forClass(TestNamespace namespace, Blueprint blueprint) {
        namespace.createMissing(blueprint);
        return new TestRun(namespace, Tenure.CLASS, blueprint);
    }

    static TestRun takingTurn(TestNamespace namespace, Blueprint blueprint) {
        namespace.turn.acquireUninterruptibly();
        try {
            namespace.blueprint.absorbEntities(blueprint);
            // The test before may have deleted an entity.
            namespace.createMissing(namespace.blueprint.sharedName == null ? namespace.blueprint : blueprint);
            namespace.bus().reset();
            namespace.incidents.clear();
            return new TestRun(namespace, Tenure.TURN, blueprint);
        } catch (RuntimeException e) {
            namespace.turn.release();
            throw e;
        }
    }

    /** Returns the namespace. */
    public TestNamespace namespace() {
        return namespace;
    }

    /** Returns the test's client, which is closed at its end. */
    public synchronized ServiceBusClient client() {
        if (client == null) {
            client = namespace.bus().client();
        }
        return client;
    }

    /**
     * Lets the handlers finish, and keeps what the test set going out of the next. A second call does nothing.
     *
     * @param failure what the test threw, if anything; the story is added to it
     * @throws AssertionError if a test that had passed left a handler blocked, had an assertion fail in a handler,
     *     planned a fault that never struck, or met a difference between the dialects without naming one
     */
    public void end(@Nullable Throwable failure) {
        if (ended.getAndSet(true)) {
            return;
        }
        // As resources, what they throw is added to the test's failure instead of hiding it.
        try (TestNamespace.Binding unusedBinding = binding;
                Step unusedStep = this::leave) {
            if (tenure == Tenure.CLASS || failure instanceof TestAbortedException) {
                return;
            }
            if (failure == null) {
                check();
            } else {
                tellStory(failure);
                if (tenure == Tenure.OWNER) {
                    var unusedVerdict = awaitHandlers(WAIT_AFTER_FAILURE);
                }
            }
        }
    }

    private void check() {
        List<AssertionError> failures = new ArrayList<>(awaitHandlers(Waiting.DEFAULT_LIMIT));
        failures.addAll(0, FinalChecks.of(namespace.bus(), namespace.hooks, namespace.incidents, dialectNamed));
        if (!failures.isEmpty()) {
            AssertionError first = failures.get(0);
            failures.subList(1, failures.size()).forEach(first::addSuppressed);
            tellStory(first);
            throw first;
        }
    }

    private List<AssertionError> awaitHandlers(Duration limit) {
        try {
            namespace.hooks.idleness().await(limit, /* lenient= */ true);
            return List.of();
        } catch (AssertionError busy) {
            return List.of(new AssertionError(
                    "The test has ended, but its handlers have not. " + busy.getMessage()
                            + " Release them before the test ends, or set blockedHandlerWait.",
                    busy.getCause()));
        }
    }

    private void tellStory(Throwable failure) {
        Pocketbus bus = namespace.bus();
        try {
            failure.addSuppressed(
                    new FailureStory(bus, namespace.hooks, namespace.incidents, Entities.of(bus)).asSuppressed());
        } catch (IllegalStateException closed) {
            // The test has closed the namespace, and its story with it.
        }
    }

    private void leave() {
        switch (tenure) {
            case OWNER -> namespace.close();
            case CLASS -> client().close();
            case TURN -> {
                try {
                    tidyUp(namespace.bus());
                } finally {
                    namespace.turn.release();
                }
            }
        }
    }

    private void tidyUp(Pocketbus bus) {
        boolean hadFaults = namespace.hooks.interceptor() != null;
        namespace.hooks.idleness().forgetBlockedHandlerWait();
        // Closing waits for handlers, and one that never returns must fail this test rather than hang the build.
        namespace.hooks.scheduler().execute(client()::close);
        bus.reset();
        Waiting.awaitIdle(bus);
        VirtualTime time = bus.virtualTime();
        if (hadFaults && time != null) {
            time.advance(LONGEST_PAUSE);
        }
        bus.reset();
    }

    private interface Step extends AutoCloseable {
        @Override
        void close();
    }

    /** How a test holds its namespace. */
    private enum Tenure {
        OWNER,
        TURN,
        CLASS
    }
}
