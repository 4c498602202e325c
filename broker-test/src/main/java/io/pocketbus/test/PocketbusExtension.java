package io.pocketbus.test;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.setup.Annotations;
import io.pocketbus.test.setup.Blueprint;
import io.pocketbus.test.setup.Declaration;
import java.lang.reflect.AnnotatedElement;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.opentest4j.TestAbortedException;

/**
 * The extension behind {@link PocketbusTest}. Register it in a field instead of that annotation to set up the namespace
 * in code; parameters are injected just the same, and {@link WithQueue} and its kin add to it.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final PocketbusExtension pocketbus = PocketbusExtension.builder().queue("orders").build();
 * }</pre>
 */
public class PocketbusExtension implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
    private final Blueprint base;
    private final @Nullable Function<ExtensionContext, TestNamespace> source;
    private final ExtensionContext.Namespace store = ExtensionContext.Namespace.create(this);
    private final Set<TestRun> running = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("ThreadLocalUsage") // Each registered extension has namespaces of its own.
    private final ThreadLocal<TestRun> ofThisThread = new ThreadLocal<>();

    /** Creates the extension with default settings, as JUnit does for {@link PocketbusTest}. */
    public PocketbusExtension() {
        this(new Blueprint(), null);
    }

    /**
     * Creates an extension whose tests take turns on namespaces that a framework has {@linkplain TestNamespace#open
     * opened}. A test's annotations then only add entities.
     */
    protected PocketbusExtension(Function<ExtensionContext, TestNamespace> source) {
        this(new Blueprint(), source);
    }

    private PocketbusExtension(Blueprint base, @Nullable Function<ExtensionContext, TestNamespace> source) {
        this.base = base;
        this.source = source;
    }

    /** Starts from an empty Standard namespace on virtual time. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Returns the running test's namespace or, at any time, the shared one.
     *
     * @throws IllegalStateException if it is not shared and no test is running
     */
    public TestNamespace namespace() {
        return base.sharedName == null ? current().namespace() : TestNamespace.shared(base);
    }

    /** Returns the {@link #namespace()}'s bus. */
    public Pocketbus bus() {
        return namespace().bus();
    }

    /** Returns the {@link #namespace()}'s virtual time. */
    public VirtualTime time() {
        return namespace().time();
    }

    /** Returns the {@link #namespace()}'s faults. */
    public Faults faults() {
        return Faults.of(bus());
    }

    /** Returns the running test's client, which is closed after it. */
    public ServiceBusClient client() {
        return current().client();
    }

    /** Lets a constructor have the namespace of the test that the instance is made for. */
    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext rootContext) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        TestRun run = runOf(context);
        running.add(run);
        ofThisThread.set(run);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        ofThisThread.remove();
        Stored stored = context.getStore(store).remove(context.getUniqueId(), Stored.class);
        if (stored != null) {
            running.remove(stored.run);
            stored.run.end(context.getExecutionException().orElse(null));
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return Parameters.supports(parameter);
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return Parameters.resolve(parameter, runOf(context));
    }

    private TestRun runOf(ExtensionContext context) {
        // Keyed by the context, since a store also answers for its parents.
        Stored stored = context.getStore(store).get(context.getUniqueId(), Stored.class);
        if (stored == null) {
            stored = new Stored(begin(context));
            context.getStore(store).put(context.getUniqueId(), stored);
        }
        return stored.run;
    }

    private TestRun begin(ExtensionContext context) {
        Blueprint blueprint = base.copy();
        readAnnotations(context, blueprint);
        boolean forOneTest = context.getTestMethod().isPresent();
        if (source != null || blueprint.sharedName != null) {
            TestNamespace namespace = source == null ? TestNamespace.named(blueprint) : source.apply(context);
            return forOneTest ? namespace.beginTest(blueprint) : TestRun.forClass(namespace, blueprint);
        }
        if (!forOneTest) {
            throw new ParameterResolutionException("Each test has its own namespace, so none exists yet. Take the"
                    + " parameter in a @BeforeEach method or the test, or use @PocketbusTest(shared = \"a-name\").");
        }
        return TestRun.owning(blueprint);
    }

    /** Follows the contexts, not the source, because a nested class can be inherited by another outer class. */
    private static void readAnnotations(ExtensionContext context, Blueprint into) {
        context.getParent().ifPresent(parent -> readAnnotations(parent, into));
        AnnotatedElement element = context.getElement().orElse(null);
        if (element instanceof Class<?> type) {
            Annotations.readHierarchy(type, into);
        } else {
            context.getTestMethod().ifPresent(method -> Annotations.readOwn(method, into));
        }
    }

    private TestRun current() {
        TestRun own = ofThisThread.get();
        List<TestRun> candidates = own == null ? List.copyOf(running) : List.of(own);
        if (candidates.size() != 1) {
            throw new IllegalStateException(
                    candidates.size() + " tests are running, and none on this thread, so there"
                            + " is no telling which namespace is meant. Take it as a parameter of the test or its @BeforeEach.");
        }
        return candidates.get(0);
    }

    /** JUnit closes this with its context, which ends a run that never reached {@link #afterEach}. */
    private record Stored(TestRun run) implements AutoCloseable {
        @Override
        public void close() {
            run.end(new TestAbortedException());
        }
    }

    /** Builds a {@link PocketbusExtension}. Entities can be declared in any order. */
    public static final class Builder {
        private final Blueprint blueprint = new Blueprint();

        private Builder() {}

        /** Sets the tier. */
        public Builder tier(Tier value) {
            blueprint.tier = Objects.requireNonNull(value, "tier");
            return this;
        }

        /** Sets the dialect. */
        public Builder dialect(Dialect value) {
            blueprint.dialect = Objects.requireNonNull(value, "dialect");
            return this;
        }

        /** Says which clock the code under test reads. */
        public Builder applicationClock(ApplicationClock value) {
            blueprint.applicationClock = Objects.requireNonNull(value, "applicationClock");
            return this;
        }

        /** Starts virtual time at this instant rather than the real now. */
        public Builder startingAt(Instant value) {
            blueprint.start = Objects.requireNonNull(value, "startingAt");
            blueprint.realTime = false;
            return this;
        }

        /** Follows the real clock instead of a virtual time. */
        public Builder realTime() {
            blueprint.realTime = true;
            return this;
        }

        /** Takes entities from an emulator's {@code Config.json}: a file, or {@code classpath:} and a resource. */
        public Builder config(String location) {
            blueprint.config = Objects.requireNonNull(location, "location");
            return this;
        }

        /** Takes entities from an emulator's {@code Config.json}. */
        public Builder config(Path file) {
            return config(file.toString());
        }

        /** Shares one namespace among the tests that give this name; see {@link PocketbusTest#shared}. */
        public Builder shared(String name) {
            blueprint.sharedName = Objects.requireNonNull(name, "name");
            return this;
        }

        /** Adds a queue with default settings. */
        public Builder queue(String name) {
            return queue(name, QueueOptions.defaults());
        }

        /** Adds a queue. */
        public Builder queue(String name, QueueOptions options) {
            blueprint.declare(new Declaration.Queue(name, options));
            return this;
        }

        /** Adds a topic with default settings. */
        public Builder topic(String name) {
            return topic(name, TopicOptions.defaults());
        }

        /** Adds a topic. */
        public Builder topic(String name, TopicOptions options) {
            blueprint.declare(new Declaration.Topic(name, options));
            return this;
        }

        /** Adds a subscription that takes everything, and its topic. */
        public Builder subscription(String topic, String name) {
            return subscription(topic, name, new TrueRuleFilter());
        }

        /** Adds a subscription whose only rule has this filter, and its topic. */
        public Builder subscription(String topic, String name, RuleFilter filter) {
            return subscription(topic, name, SubscriptionOptions.defaults(), filter);
        }

        /** Adds a subscription with settings whose only rule has this filter, and its topic. */
        public Builder subscription(String topic, String name, SubscriptionOptions options, RuleFilter filter) {
            blueprint.declare(
                    new Declaration.Subscription(topic, name, options, List.of(Declaration.Rule.byDefault(filter))));
            return this;
        }

        /** Changes anything else about a new namespace, such as its name or memory budget. */
        public Builder customize(Consumer<Pocketbus.Builder> customizer) {
            blueprint.customizer = blueprint.customizer.andThen(customizer);
            return this;
        }

        /** Runs on a new namespace once its entities exist: the place for further rules, or the application's set-up. */
        public Builder setUp(Consumer<Pocketbus> step) {
            blueprint.setUp = blueprint.setUp.andThen(step);
            return this;
        }

        /** Returns the extension. */
        public PocketbusExtension build() {
            return new PocketbusExtension(blueprint.copy(), null);
        }
    }
}
