package io.pocketbus.core.runtime;

import io.pocketbus.core.policy.Names;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Log lines about losses that nobody else is told of. They are gathered under the lock, and written after it. */
public final class Warnings {
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final String namespace;
    private final OperationClock clock;

    /** When each subject may be warned of again, soonest first. */
    private final Map<String, Long> quietUntil = new LinkedHashMap<>();

    private @Nullable List<String> unwritten;

    Warnings(String namespace, OperationClock clock) {
        this.namespace = namespace;
        this.clock = clock;
    }

    /** Adds a warning, unless there was one on the same subject within the last minute. */
    public void warn(String subject, Supplier<String> text) {
        for (Iterator<Long> ends = quietUntil.values().iterator(); ends.hasNext() && ends.next() <= clock.now(); ) {
            ends.remove();
        }
        if (quietUntil.putIfAbsent(subject, Nanos.after(clock.now(), INTERVAL)) == null) {
            warn(text.get() + " This is logged at most once a minute.");
        }
    }

    public void warn(String text) {
        if (unwritten == null) {
            unwritten = new ArrayList<>();
        }
        unwritten.add(text);
    }

    /** Returns the warnings to {@link #write} once the lock is free, or null if there are none. */
    public @Nullable List<String> take() {
        List<String> taken = unwritten;
        if (taken != null) {
            unwritten = null;
        }
        return taken;
    }

    public void write(List<String> taken) {
        for (String text : taken) {
            LoggerFactory.getLogger("io.pocketbus.core").warn("[{}] {}", namespace, Names.plain(text));
        }
    }
}
