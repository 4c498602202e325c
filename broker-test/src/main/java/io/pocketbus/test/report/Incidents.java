package io.pocketbus.test.report;

import io.pocketbus.ServiceBusException;
import io.pocketbus.core.hooks.Observer;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What went wrong for a namespace's clients and handlers during one test. */
public final class Incidents implements Observer {
    private static final int MOST_KEPT = 10;

    private final Set<String> consumed = ConcurrentHashMap.newKeySet();
    /** Each line with how often it happened, oldest first. */
    private final Map<String, Integer> refusals = new LinkedHashMap<>();

    private final Map<String, Integer> handlerFailures = new LinkedHashMap<>();
    private final List<AssertionError> failedAssertions = new ArrayList<>();
    /** A framework and the SDK may both report what a handler threw, each on the handler's thread. */
    @SuppressWarnings("ThreadLocalUsage") // Each namespace has its own.
    private final ThreadLocal<@Nullable Throwable> lastReported = new ThreadLocal<>();

    @Override
    public void consumerOpened(EntityPath path) {
        consumed.add(key(path.toString()));
    }

    @Override
    public void failed(String action, @Nullable EntityPath path, Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof ServiceBusException) {
            String where = path == null ? "" : " on '" + path + "'";
            count(refusals, "Service Bus refused " + action + where + ": " + cause.getMessage());
        }
    }

    @Override
    public void handlerFailed(@Nullable String entityPath, @Nullable String messageId, Throwable failure) {
        List<Throwable> chain = withCauses(failure);
        if (chain.contains(lastReported.get())) {
            return;
        }
        Throwable root = chain.get(chain.size() - 1);
        lastReported.set(root);
        String handler = entityPath == null ? "handler" : "handler of '" + entityPath + "'";
        for (Throwable link : chain) {
            if (link instanceof AssertionError) {
                keep(new AssertionError("An assertion failed in a " + handler + ": " + link.getMessage(), link));
                break;
            }
        }
        StackTraceElement[] frames = root.getStackTrace();
        count(
                handlerFailures,
                "A " + handler + " threw " + failure
                        + (chain.size() == 1 ? "" : ", caused by " + root)
                        + (messageId == null ? "" : " for the message '" + messageId + "'")
                        + (frames.length == 0 ? "" : "\n      at " + frames[0]));
    }

    /** Forgets the test before. Consumers are remembered, since they may outlive it. */
    public synchronized void clear() {
        refusals.clear();
        handlerFailures.clear();
        failedAssertions.clear();
    }

    boolean hadConsumer(String entityPath) {
        return consumed.contains(key(entityPath));
    }

    synchronized List<String> refusals() {
        return lines(refusals);
    }

    synchronized List<String> handlerFailures() {
        return lines(handlerFailures);
    }

    synchronized List<AssertionError> failedAssertions() {
        return List.copyOf(failedAssertions);
    }

    private synchronized void keep(AssertionError failure) {
        // A message is delivered again and again to a handler that fails, which is one finding.
        if (failedAssertions.size() < MOST_KEPT
                && failedAssertions.stream()
                        .noneMatch(kept -> Objects.equals(kept.getMessage(), failure.getMessage()))) {
            failedAssertions.add(failure);
        }
    }

    private synchronized void count(Map<String, Integer> lines, String line) {
        if (lines.size() < MOST_KEPT || lines.containsKey(line)) {
            lines.merge(line, 1, Integer::sum);
        }
    }

    private static List<String> lines(Map<String, Integer> counted) {
        return counted.entrySet().stream()
                .map(line -> (line.getValue() == 1 ? "" : line.getValue() + " times: ") + line.getKey())
                .toList();
    }

    private static List<Throwable> withCauses(Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = failure; link != null && seen.add(link); link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }

    private static String key(String path) {
        return path.toLowerCase(Locale.ROOT);
    }
}
