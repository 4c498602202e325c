package io.pocketbus.core.hooks;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.time.Idleness;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where an endpoint and the test kit meet: what waiting must know of clients behind a socket, and their clock. */
public final class RemoteClients {
    private static final Scheduler.Activity UNWATCHED = new Scheduler.Activity() {
        @Override
        public void run(Runnable work) {
            work.run();
        }

        @Override
        public void end() {}
    };

    private final Scheduler scheduler;
    private final Idleness idleness;
    private final List<Supplier<CompletableFuture<?>>> javaSdkConnections = new CopyOnWriteArrayList<>();
    private final LongAdder frames = new LongAdder();
    private final Map<String, Instant> lockEnds = new ConcurrentHashMap<>();
    private volatile boolean keepsLockEnds;
    private volatile boolean javaSdkFollowed;
    private volatile @Nullable Clock applicationClock;

    RemoteClients(Scheduler scheduler, Idleness idleness) {
        this.scheduler = scheduler;
        this.idleness = idleness;
    }

    /** Returns those of the namespace that the connection leads to. */
    public static RemoteClients behind(Connection connection) {
        return Hooks.behind(connection).remoteClients();
    }

    /**
     * Announces that a remote consumer seems to be at work, as it holds a lock or is about to ask for more. Nothing is
     * announced for the Java SDK while the test kit follows its threads, and so knows.
     */
    public Scheduler.Activity beginGuess(boolean javaSdk) {
        return javaSdk && javaSdkFollowed ? UNWATCHED : idleness.beginGuess();
    }

    /** Counts a frame that a client has sent. */
    public void noteFrame() {
        frames.increment();
    }

    /** Returns how many frames clients have sent. */
    public long frames() {
        return frames.sum();
    }

    /**
     * Registers an open connection of the Java SDK, until the result is cancelled.
     *
     * @param heartbeat sends an empty frame from the connection's I/O thread, and completes when it is on its way
     */
    public Scheduler.Cancellable javaSdkConnected(Supplier<CompletableFuture<?>> heartbeat) {
        javaSdkConnections.add(heartbeat);
        return () -> javaSdkConnections.remove(heartbeat);
    }

    /** Sends an empty frame on each connection of the Java SDK, which wakes its I/O thread. */
    public List<CompletableFuture<?>> sendHeartbeats() {
        return javaSdkConnections.stream()
                .<CompletableFuture<?>>map(Supplier::get)
                .toList();
    }

    /** Sets whether the test kit sees all that the Java SDK's consumers do. */
    public void javaSdkFollowed(boolean followed) {
        javaSdkFollowed = followed;
    }

    /** From now on, keeps the end of each lock that is sent to a client on virtual time, until it is taken. */
    public void keepLockEnds() {
        keepsLockEnds = scheduler.isVirtual();
    }

    /** Notes a lock that is being sent to a client, with its end on the namespace's clock. */
    public void noteLock(UUID lockToken, Instant end) {
        if (keepsLockEnds) {
            lockEnds.put(lockToken.toString(), end);
        }
    }

    /** Returns and forgets the end that a lock had when it was sent, or null if it was not kept. */
    public @Nullable Instant takeLockEnd(String lockToken) {
        return lockEnds.remove(lockToken);
    }

    /** Returns the time on a client's clock that is as far from its present as this is from the namespace's. */
    public Instant toClock(Clock client, Instant time) {
        return scheduler.isVirtual() ? client.instant().plus(Duration.between(scheduler.now(), time)) : time;
    }

    /** Sets the clock that the application reads, or null if it reads the namespace's. */
    public void applicationClock(@Nullable Clock clock) {
        applicationClock = scheduler.isVirtual() ? clock : null;
    }

    /** Returns the time on the application's clock that is as far from its present as this is from the namespace's. */
    public Instant toApplicationClock(Instant time) {
        Clock clock = applicationClock;
        return clock == null ? time : shift(time, Duration.between(scheduler.now(), clock.instant()));
    }

    /** Is the reverse of {@link #toApplicationClock}. */
    public Instant toNamespaceClock(Instant time) {
        Clock clock = applicationClock;
        return clock == null ? time : shift(time, Duration.between(clock.instant(), scheduler.now()));
    }

    /** Returns the messages with their scheduled times on the namespace's clock. */
    public List<ServiceBusMessage> toNamespaceClock(List<ServiceBusMessage> messages) {
        return shiftsTimes() ? messages.stream().map(this::toNamespaceClock).toList() : messages;
    }

    /** Tells whether the application reads another clock than the namespace. */
    public boolean shiftsTimes() {
        return applicationClock != null;
    }

    private ServiceBusMessage toNamespaceClock(ServiceBusMessage message) {
        Instant due = message.scheduledEnqueueTime();
        return due == null
                ? message
                : message.toBuilder()
                        .scheduledEnqueueTime(toNamespaceClock(due))
                        .build();
    }

    /** The years 1 and 9999 stand for "always" and "never" on either clock. */
    private static Instant shift(Instant time, Duration offset) {
        boolean extreme = time.getEpochSecond() <= 0 || time.getEpochSecond() >= 253_370_764_800L;
        return extreme ? time : time.plus(offset);
    }
}
