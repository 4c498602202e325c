package io.pocketbus.spring.guard;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Decides which hosts a Service Bus client may reach, and remembers the refusals.
 *
 * <p>From the first {@link #watch()} it holds for the life of the JVM, on every thread: a cached context runs between
 * tests, and a processor that was refused tries again in the background for ever.
 */
public final class Guard {
    /** The host in the connection string of every endpoint that the test kit starts. */
    private static final String POCKETBUS_HOST = "localhost";

    private static final Set<Watch> WATCHES = ConcurrentHashMap.newKeySet();
    private static final Set<String> REFUSED = ConcurrentHashMap.newKeySet();
    private static volatile boolean armed;

    private Guard() {}

    /** Collects refusals until it is closed, so that one which the application swallows is still reported. */
    public static Watch watch() {
        armed = true;
        Watch watch = new Watch();
        WATCHES.add(watch);
        return watch;
    }

    static boolean isArmed() {
        return armed;
    }

    /**
     * Lets a client go on only if its host is Pocketbus's.
     *
     * @param client how the error names the client, such as "A Service Bus client of 'orders'"
     * @throws IllegalStateException for any other host
     */
    public static void check(String client, @Nullable String host) {
        if (armed && !POCKETBUS_HOST.equals(host)) {
            refuse(client, host);
        }
    }

    /**
     * Stops a client that would reach the address, and remembers that.
     *
     * @throws IllegalStateException always
     */
    public static void refuse(String client, @Nullable String address) {
        String message = client + " would reach '" + address + "', which is not Pocketbus, so it was stopped before it"
                + " connected. Build it from the ServiceBusClientBuilder bean, or from a connection string in a"
                + " property such as ${pocketbus.connection-string}. A test that is meant to reach Azure needs a JVM"
                + " in which no @AutoConfigurePocketbus test runs.";
        IllegalStateException refusal = new IllegalStateException(message);
        boolean isFirst = REFUSED.add(message);
        List<Watch> own = WATCHES.stream()
                .filter(watch -> watch.thread.equals(Thread.currentThread()))
                .toList();
        // A background thread may belong to any context. Its retries must not fail every later test.
        if (own.isEmpty() && isFirst) {
            own = List.copyOf(WATCHES);
        }
        own.forEach(watch -> watch.refusals.add(refusal));
        throw refusal;
    }

    /** The refusals during a context's start or a test. */
    public static final class Watch implements AutoCloseable {
        private final Thread thread = Thread.currentThread();
        private final List<IllegalStateException> refusals = new CopyOnWriteArrayList<>();

        private Watch() {}

        /** Throws if a client has been refused. */
        public void requireNoRefusal() {
            if (!refusals.isEmpty()) {
                throw new IllegalStateException(refusals.get(0).getMessage(), refusals.get(0));
            }
        }

        @Override
        public void close() {
            WATCHES.remove(this);
        }
    }
}
