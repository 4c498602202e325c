package io.pocketbus.core.faults;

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

/**
 * A namespace's faults. They reach every client, also those that exist already, and {@code bus.reset()} forgets them.
 * Tests use {@code io.pocketbus.test.Faults}. It never calls the engine while it holds its own monitor.
 */
public final class FaultInjector implements Interceptor {
    private static final int LONGEST_LOG = 1_000;
    private static final int MOST_REPORTED = 20;

    private final Hooks hooks;
    private final List<PlannedFault> planned = new ArrayList<>();
    private final List<Chaos> random = new ArrayList<>();
    private final Deque<String> log = new ArrayDeque<>();
    private final List<String> seeds = new ArrayList<>();
    private volatile @Nullable IdleWatch idleWatch;

    private FaultInjector(Hooks hooks) {
        this.hooks = hooks;
    }

    /** Returns the namespace's faults. Ask anew for each use, since a reset replaces them. */
    public static FaultInjector of(Hooks hooks) {
        return (FaultInjector) hooks.install(() -> new FaultInjector(hooks));
    }

    /**
     * Plans a fault in the next calls of a kind, to an entity or with null to any. It strikes after those planned
     * earlier, and before chaos.
     *
     * @throws IllegalArgumentException if the count is not positive, or the fault could never strike
     */
    public synchronized void plan(@Nullable EntityPath aim, Call.Kind kind, Effect effect, int count) {
        if (count < 1) {
            throw new IllegalArgumentException("The count of faults must be at least 1, but was " + count + ".");
        }
        if (kind == Call.Kind.COMMIT && aim != null) {
            throw new IllegalArgumentException("A commit belongs to no entity. Plan its fault without on(entity).");
        }
        if (!effect.suits(kind)) {
            throw new IllegalArgumentException(effect + " cannot strike " + kind + ", but only "
                    + Stream.of(Call.Kind.values()).filter(effect::suits).toList() + ".");
        }
        planned.add(new PlannedFault(aim, kind, effect, count));
    }

    /**
     * From now on, gives each call to the entity, or with null to any, this chance of a fault that suits it.
     *
     * @return a line that tells how to get the same faults again
     * @throws IllegalArgumentException if the probability is not between 0 and 1
     */
    public synchronized String chaos(@Nullable EntityPath aim, double probability, long seed) {
        if (!(probability >= 0 && probability <= 1)) {
            throw new IllegalArgumentException("The probability must be from 0 to 1, but was " + probability + ".");
        }
        Chaos chaos = new Chaos(aim, probability, seed);
        random.add(chaos);
        seeds.add(chaos.announcement());
        return chaos.announcement();
    }

    /** Returns the planned faults that have yet to strike, in order. */
    public synchronized List<PlannedFault> pending() {
        return List.copyOf(planned);
    }

    /** As {@link #loseLocks(EntityPath)}, for every entity. */
    public void loseLocks() {
        hooks.engine().administration().listQueues().forEach(queue -> loseLocks(EntityPath.parse(queue.name())));
        hooks.engine().administration().listTopics().forEach(topic -> loseLocks(EntityPath.parse(topic.name())));
    }

    /** Takes an entity's locks away, as a service update does. */
    public void loseLocks(EntityPath path) {
        hooks.engine().loseLocks(path, "the service was updated (an injected fault)");
        note("the locks of '" + path + "' were taken away");
    }

    /** Drops a connection, and logs why. */
    public void drop(Connection connection, String why) {
        note(why);
        connection.drop();
    }

    /** Drops every connection. */
    public void dropConnections() {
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
        planned.clear();
        random.clear();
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
        for (int i = 0; i < planned.size(); i++) {
            PlannedFault fault = planned.get(i);
            if (fault.strikes(call)) {
                planned.set(i, new PlannedFault(fault.aim(), fault.kind(), fault.effect(), fault.remaining() - 1));
                planned.removeIf(each -> each.remaining() == 0);
                return fault.effect();
            }
        }
        return random.stream()
                .map(chaos -> chaos.strike(call))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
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
                hooks.engine().loseLocks(Objects.requireNonNull(call.path()), "chaos took it away");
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
