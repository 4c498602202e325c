package io.pocketbus.test.sdk;

import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.hooks.Observer;
import io.pocketbus.spi.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the SDK is doing for one namespace: its queued tasks, its I/O threads and its pauses. */
public final class SdkFollower {
    private static final boolean SDK_IS_PRESENT = isPresent("com.azure.messaging.servicebus.ServiceBusClientBuilder");
    private static final Map<Hooks, SdkFollower> OPEN = new ConcurrentHashMap<>();

    final Hooks hooks;
    final QueuedTasks queued = new QueuedTasks();
    final IoThreads ioThreads;
    private @Nullable LockEnds lockEnds;
    final Set<SdkTimer> pauses = ConcurrentHashMap.newKeySet();

    private final AtomicInteger bindings = new AtomicInteger();
    private volatile boolean hasUnseenConsumer;
    private volatile @Nullable String endpoint;
    private volatile @Nullable Consumer<String> refusal;

    private SdkFollower(Hooks hooks) {
        this.hooks = hooks;
        ioThreads = new IoThreads(hooks.remoteClients());
    }

    /** Follows the SDK, if it is among the test's dependencies, until the namespace closes. */
    public static SdkFollower start(Hooks hooks) {
        SdkFollower follower = new SdkFollower(hooks);
        if (SDK_IS_PRESENT) {
            ReactorHooks.install();
            OPEN.put(hooks, follower);
            Scheduler.Cancellable probe = hooks.idleness().addProbe(follower::findsQuiet);
            hooks.scheduler().onShutdown(() -> {
                OPEN.remove(hooks);
                probe.cancel();
            });
        }
        return follower;
    }

    /** Ends the pauses that the namespace's SDK clients are taking, and tells whether there were any. */
    public static boolean endPauses(Hooks hooks) {
        SdkFollower follower = OPEN.get(hooks);
        List<SdkTimer> pauses = follower == null ? List.of() : List.copyOf(follower.pauses);
        pauses.forEach(SdkTimer::fire);
        return !pauses.isEmpty();
    }

    /** Gives this namespace the SDK's work that descends from this thread, until the result is run on it. */
    public Runnable bindThread() {
        bindings.incrementAndGet();
        Lineage before = new Lineage(this, false).adopt();
        return () -> {
            bindings.decrementAndGet();
            before.adopt();
        };
    }

    /** Gives this namespace the SDK's work that descends from this thread, until the thread is bound to another. */
    public void claimThread() {
        new Lineage(this, false).adopt();
    }

    /** Notes the host and port of the namespace's endpoint. A connection which is still opening is then waited for. */
    public void expectConnections(String hostAndPort) {
        endpoint = hostAndPort;
        ioThreads.expectConnections();
    }

    /** Stops each connection to anything but a test's endpoint, and gives its host and port to a refusal that throws. */
    public void refuseOtherEndpoints(Consumer<String> refusal) {
        this.refusal = refusal;
    }

    boolean refusesOtherEndpoints() {
        return refusal != null;
    }

    void aboutToDial(String host, int port) {
        String address = host + ":" + port;
        Consumer<String> refuse = refusal;
        // A pool's thread may serve several namespaces, so the endpoint of any will do.
        if (refuse != null && OPEN.values().stream().noneMatch(open -> address.equals(open.endpoint))) {
            try {
                refuse.accept(address);
            } catch (IllegalStateException refused) {
                // The SDK would try again for ever after an exception of that type.
                throw new UnsupportedOperationException(refused.getMessage(), refused);
            }
        }
    }

    static boolean anyIsOpen() {
        return !OPEN.isEmpty();
    }

    /** Returns the follower of a thread that the SDK did not set going: its own, or else the only one in use. */
    static @Nullable SdkFollower forThreadBoundTo(@Nullable SdkFollower bound) {
        if (bound != null && bound.isOpen()) {
            return bound;
        }
        List<SdkFollower> inUse =
                OPEN.values().stream().filter(open -> open.bindings.get() > 0).toList();
        return inUse.size() == 1 ? inUse.get(0) : null;
    }

    /** Reports a handler's failure to the namespace that this thread works for. */
    static void handlerFailed(@Nullable String entityPath, Throwable failure) {
        Lineage lineage = Lineage.current();
        SdkFollower follower = lineage.fromSdk() ? lineage.follower() : null;
        Observer observer = follower == null ? null : follower.hooks.observer();
        if (observer != null) {
            observer.handlerFailed(entityPath, null, failure);
        }
    }

    /** Made at first use, since its class needs the SDK. */
    synchronized LockEnds lockEnds() {
        if (lockEnds == null) {
            lockEnds = new LockEnds(hooks);
        }
        return lockEnds;
    }

    boolean isOpen() {
        return OPEN.containsKey(hooks);
    }

    synchronized void connectionStarted() {
        hooks.remoteClients().keepLockEnds();
        hooks.remoteClients().javaSdkFollowed(!hasUnseenConsumer);
    }

    /** No hook tells what a thread does between its calls to a blocking receiver, so the endpoint has to guess. */
    synchronized void blockingReceiverUsed() {
        if (!hooks.idleness().isOnTestThread()) {
            hasUnseenConsumer = true;
            hooks.remoteClients().javaSdkFollowed(false);
        }
    }

    private boolean findsQuiet() {
        boolean quiet = queued.awaitNone() && ioThreads.findsQuiet() && queued.awaitNone();
        if (quiet) {
            lockEnds().restateRenewed();
        }
        return quiet;
    }

    private static boolean isPresent(String className) {
        try {
            Class.forName(className, false, SdkFollower.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
