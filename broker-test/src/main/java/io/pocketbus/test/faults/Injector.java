package io.pocketbus.test.faults;

import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.core.hooks.Call;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.hooks.Interceptor;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A namespace's faults. It never calls the engine while it holds its own monitor. */
public final class Injector implements Interceptor {
    private static final int LONGEST_LOG = 1_000;
    private static final int MOST_REPORTED = 20;

    private final Hooks hooks;
    private final List<Fault> faults = new ArrayList<>();
    private final Deque<String> log = new ArrayDeque<>();
    private final List<String> seeds = new ArrayList<>();
    private volatile @Nullable IdleWatch idleWatch;

    /** Creates an injector with no faults. */
    public Injector(Hooks hooks) {
        this.hooks = hooks;
    }

    /** Adds a fault after the others. Planned faults go before chaos. */
    public synchronized void add(Fault fault) {
        if (fault instanceof Chaos chaos) {
            seeds.add(chaos.announcement);
            faults.add(fault);
        } else {
            faults.add((int) faults.stream().filter(Planned.class::isInstance).count(), fault);
        }
    }

    /** Takes an entity's locks away, as a service update does. */
    public void loseLocks(EntityPath path) {
        hooks.loseLocks(path, "the service was updated (an injected fault)");
        note("the locks of '" + path + "' were taken away");
    }

    /** Drops a connection, and logs why. */
    public void drop(Connection connection, String why) {
        note(why);
        connection.drop();
    }

    /** Drops every connection. */
    public void dropAll() {
        note("all connections were dropped");
        hooks.connections().forEach(Connection::drop);
    }

    /** Starts to drop the connections that stay idle. */
    public void closeIdleConnections() {
        IdleWatch watch = new IdleWatch(
                hooks.scheduler(), connection -> drop(connection, "a connection was closed after ten idle minutes"));
        watchIdleness(watch);
        hooks.connections().forEach(watch::noteTraffic);
    }

    /** Returns the latest faults, oldest first. */
    public synchronized List<String> log() {
        return List.copyOf(log);
    }

    /** Returns the seeds and the last faults, for a failing test's report. */
    public synchronized String report() {
        return Stream.concat(seeds.stream(), log.stream().skip(Math.max(0, log.size() - MOST_REPORTED)))
                .map(line -> "\n  " + line)
                .collect(Collectors.joining("", "Latest faults:", log.isEmpty() ? "\n  None has struck.\n" : "\n"));
    }

    /** Calls off all faults, and keeps the log. */
    public synchronized void clear() {
        faults.clear();
        watchIdleness(null);
    }

    @Override
    public void removed() {
        clear();
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> intercept(
            Call call, Supplier<CompletableFuture<T>> engine) {
        Effect effect = choose(call);
        CompletableFuture<T> result = effect == null ? engine.get() : apply(effect, call, engine);
        IdleWatch watch = idleWatch;
        if (watch != null && call.kind() != Call.Kind.RENEW_LOCK) {
            watch.noteTraffic(call.connection());
            if (!result.isDone()) {
                var unused = result.thenRun(() -> watch.noteTraffic(call.connection()));
            }
        }
        return result;
    }

    private synchronized @Nullable Effect choose(Call call) {
        for (Fault fault : faults) {
            Effect effect = fault.aimsAt(call.path()) ? fault.strike(call) : null;
            if (effect != null) {
                faults.removeIf(Fault::isSpent);
                return effect;
            }
        }
        return null;
    }

    private <T extends @Nullable Object> CompletableFuture<T> apply(
            Effect effect, Call call, Supplier<CompletableFuture<T>> engine) {
        String what =
                call.kind() + (call.path() == null ? "" : " on '" + call.path() + "'") + ": " + effect.description;
        String message = "Injected fault in " + what + ".";
        note(what);
        return switch (effect) {
            case SERVER_BUSY -> throw new ServiceBusServerBusyException(message);
            case TIMEOUT -> throw new OperationTimeoutException(message);
            case CONNECTION -> throw new ServiceBusConnectionException(message);
            case LOST_ACKNOWLEDGEMENT ->
                engine.get()
                        .thenCompose(sent -> CompletableFuture.failedFuture(new OperationTimeoutException(message)));
            case LOST_COMPLETION -> CompletableFuture.completedFuture(null);
            case LOST_LOCKS -> {
                hooks.loseLocks(Objects.requireNonNull(call.path()), "chaos took it away");
                yield engine.get();
            }
        };
    }

    private synchronized void note(String what) {
        if (log.size() == LONGEST_LOG) {
            log.removeFirst();
        }
        log.add(hooks.scheduler().now() + "  " + what);
    }

    private synchronized void watchIdleness(@Nullable IdleWatch next) {
        IdleWatch earlier = idleWatch;
        idleWatch = next;
        if (earlier != null) {
            earlier.stop();
        }
    }
}
