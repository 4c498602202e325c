package io.pocketbus.spring;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

/** Runs test classes whose tests are meant to fail. They are nested classes, which the build itself leaves alone. */
final class Fixtures {
    static final String PASSED = "passed";

    private Fixtures() {}

    /** Returns, by the name of each test's method or class, its whole failure report or {@link #PASSED}. */
    static Map<String, String> run(Class<?> fixture) {
        Map<String, String> reports = new LinkedHashMap<>();
        EngineTestKit.engine("junit-jupiter").selectors(selectClass(fixture)).execute().allEvents().finished().stream()
                .forEach(event -> reports.put(
                        event.getTestDescriptor().getDisplayName().replaceFirst("\\(.*", ""),
                        event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .map(Fixtures::print)
                                .orElse(PASSED)));
        return reports;
    }

    private static String print(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
