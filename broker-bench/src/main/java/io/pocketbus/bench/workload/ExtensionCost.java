package io.pocketbus.bench.workload;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.PocketbusTest;
import java.time.Duration;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** The nanoseconds that {@link PocketbusTest}, with one queue, adds to a test that JUnit runs. */
public final class ExtensionCost implements Trial {
    private static final int TESTS = 200;

    private final Launcher launcher = LauncherFactory.create();

    @Override
    public double round(Duration length) throws Exception {
        Duration half = length.dividedBy(2);
        return Trial.costOf(() -> run(WithExtension.class)).round(half)
                - Trial.costOf(() -> run(Plain.class)).round(half);
    }

    private int run(Class<?> tests) {
        var results = new SummaryGeneratingListener();
        launcher.execute(
                LauncherDiscoveryRequestBuilder.request()
                        .selectors(selectClass(tests))
                        .build(),
                results);
        Tally.expect(TESTS, results.getSummary().getTestsSucceededCount(), "the number of tests passed");
        return TESTS;
    }

    @PocketbusTest(queues = "orders")
    static final class WithExtension {
        @RepeatedTest(TESTS)
        void theQueueExists(Pocketbus bus) {
            bus.admin().getQueue("orders");
        }
    }

    static final class Plain {
        @RepeatedTest(TESTS)
        void nothing() {}
    }
}
