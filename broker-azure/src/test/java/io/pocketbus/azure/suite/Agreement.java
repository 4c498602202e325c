package io.pocketbus.azure.suite;

import io.pocketbus.behaviour.Proves;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Prints, at the end of a run against the user's namespace, how that namespace agreed with each rule. */
public final class Agreement implements BeforeAllCallback, TestWatcher {
    private static final ExtensionContext.Namespace STORE = ExtensionContext.Namespace.create(Agreement.class);

    /** Fails a class once, rather than each of its tests, if the namespace cannot be used. */
    @Override
    public void beforeAll(ExtensionContext context) {
        if (RemoteBackend.CHECKS_AGREEMENT) {
            UsersNamespace.tier();
            context.getRoot().getStore(STORE).getOrComputeIfAbsent(Report.class);
        }
    }

    @Override
    public void testSuccessful(ExtensionContext context) {
        rules(context).forEach(Rule::pass);
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        rules(context).forEach(rule -> rule.fail(Differences.nameOf(context)));
    }

    @Override
    public void testAborted(ExtensionContext context, Throwable cause) {
        String reason = String.valueOf(cause.getMessage()).replace("Assumption failed: ", "");
        rules(context).forEach(rule -> rule.skip(reason.startsWith("would wait") ? "would wait too long" : reason));
    }

    @Override
    public void testDisabled(ExtensionContext context, Optional<String> reason) {
        rules(context).forEach(rule -> rule.skip(reason.orElse("disabled")));
    }

    private static List<Rule> rules(ExtensionContext context) {
        Report report = context.getRoot().getStore(STORE).get(Report.class, Report.class);
        return report == null
                ? List.of()
                : report.rules(context.getRequiredTestMethod().getAnnotation(Proves.class));
    }

    static final class Report implements AutoCloseable {
        private final Map<String, Rule> rules =
                new TreeMap<>(Comparator.comparing((String id) -> id.substring(0, id.indexOf('-')))
                        .thenComparingInt(String::length)
                        .thenComparing(Comparator.naturalOrder()));
        private final Thread onInterrupt = new Thread(UsersNamespace::deleteLeftovers);

        Report() {
            System.out.println("The names of this run's queues and topics start with " + UsersNamespace.RUN_PREFIX);
            Runtime.getRuntime().addShutdownHook(onInterrupt);
            UsersNamespace.warmUp();
        }

        synchronized List<Rule> rules(Proves proves) {
            List<Rule> named = new ArrayList<>();
            for (String id : proves.value()) {
                named.add(rules.computeIfAbsent(id, key -> new Rule()));
            }
            return named;
        }

        @Override
        public synchronized void close() {
            Map<String, Integer> totals = new TreeMap<>();
            StringBuilder table = new StringBuilder("\nRule     Verdict     Cases passed\n");
            rules.forEach((id, rule) -> {
                totals.merge(rule.verdict(), 1, Integer::sum);
                table.append(String.format(Locale.ROOT, "%-8s %-11s %s%n", id, rule.verdict(), rule));
            });
            System.out.println(table + "\nRules on this " + UsersNamespace.tier() + " namespace: " + totals);
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
            UsersNamespace.deleteLeftovers();
        }
    }

    private static final class Rule {
        private final Set<String> failedTests = new TreeSet<>();
        private final Set<String> reasonsToSkip = new TreeSet<>();
        private int passed;
        private int cases;

        synchronized void pass() {
            cases++;
            passed++;
        }

        synchronized void fail(String test) {
            cases++;
            failedTests.add(test);
        }

        synchronized void skip(String reason) {
            cases++;
            reasonsToSkip.add(reason);
        }

        synchronized String verdict() {
            if (!failedTests.isEmpty()) {
                return "DIFFERS";
            }
            return passed == 0 ? "not checked" : "agrees";
        }

        @Override
        public synchronized String toString() {
            return passed + " of " + cases
                    + (failedTests.isEmpty() ? "" : "; failed: " + String.join(", ", failedTests))
                    + (reasonsToSkip.isEmpty() ? "" : "; skipped: " + String.join("; ", reasonsToSkip));
        }
    }
}
