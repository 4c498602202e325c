package io.pocketbus.bench.workload;

import io.pocketbus.bench.measure.Trial;
import java.util.Arrays;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Has JUnit find and run a test method, with all that its extensions do before and after. An item is one test. */
public final class JUnitRun implements Trial.Step {
    private final Launcher launcher = LauncherFactory.create();
    private final LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();

    public JUnitRun(Class<?> tests, String method) {
        Arrays.stream(tests.getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(method))
                .forEach(test -> request.selectors(DiscoverySelectors.selectMethod(tests, test)));
    }

    @Override
    public int run() {
        var results = new SummaryGeneratingListener();
        launcher.execute(request.build(), results);
        var failures = results.getSummary().getFailures();
        long passed = results.getSummary().getTestsSucceededCount();
        if (passed == 0 || !failures.isEmpty()) {
            throw new IllegalStateException(
                    "The test did not pass.",
                    failures.isEmpty() ? null : failures.get(0).getException());
        }
        return (int) passed;
    }
}
