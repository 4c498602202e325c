package io.pocketbus.test.sdk;

import io.pocketbus.core.hooks.RemoteClients;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The I/O threads of the SDK's connections, and the way to learn that nothing is on its way to or from them.
 *
 * <p>Each runs one task again and again: handle the events, wait for the socket or a request, and read or write. No hook
 * shows what is queued for it. But anything that is becomes a frame or another task within a few such turns, and an
 * empty frame from the endpoint causes a turn. So it is quiet once several turns in a row have brought nothing, however
 * slow the machine is.
 */
final class IoThreads {
    /** A frame that is answered by way of the SDK's own queue of requests takes three turns, and one more to be read. */
    private static final int QUIET_TURNS = 6;

    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long OPENING_NANOS = TimeUnit.SECONDS.toNanos(8);

    private final RemoteClients endpoint;
    /** How many turns each has finished. */
    private final Map<FollowedExecutor, Long> turns = new HashMap<>();

    private long lastStart;
    private volatile boolean connectionsExpected;

    IoThreads(RemoteClients endpoint) {
        this.endpoint = endpoint;
    }

    void expectConnections() {
        connectionsExpected = true;
    }

    synchronized void started(FollowedExecutor thread) {
        turns.put(thread, 0L);
        lastStart = System.nanoTime();
    }

    synchronized void turned(FollowedExecutor thread) {
        turns.computeIfPresent(thread, (key, count) -> count + 1);
        notifyAll();
    }

    synchronized void ended(FollowedExecutor thread) {
        turns.remove(thread);
        notifyAll();
    }

    boolean findsQuiet() {
        long frames = endpoint.frames();
        for (int turn = 0; turn < QUIET_TURNS; turn++) {
            Map<FollowedExecutor, Long> before = snapshot();
            if (before.isEmpty()) {
                return true;
            }
            if (!awaitTurn(before, endpoint.sendHeartbeats()) || endpoint.frames() != frames) {
                return false;
            }
        }
        return true;
    }

    private synchronized Map<FollowedExecutor, Long> snapshot() {
        return new HashMap<>(turns);
    }

    private synchronized boolean awaitTurn(Map<FollowedExecutor, Long> before, List<CompletableFuture<?>> heartbeats) {
        long now = System.nanoTime();
        // A thread that is still without a connection after some seconds talks to someone else.
        if (heartbeats.size() < before.size()
                && (connectionsExpected || endpoint.frames() > 0)
                && now - lastStart < OPENING_NANOS) {
            Monitors.waitUntil(this, now + TimeUnit.MILLISECONDS.toNanos(1));
            return false;
        }
        CompletableFuture<?> sent = CompletableFuture.allOf(heartbeats.toArray(CompletableFuture[]::new));
        var unused = sent.whenComplete((result, failure) -> wake());
        int needed = Math.min(heartbeats.size(), before.size());
        while (!sent.isDone() || countTurned(before) < needed) {
            if (!Monitors.waitUntil(this, now + TURN_NANOS)) {
                return false;
            }
        }
        return true;
    }

    private long countTurned(Map<FollowedExecutor, Long> before) {
        return before.entrySet().stream()
                .filter(entry ->
                        entry.getKey().isCurrentThread() || !entry.getValue().equals(turns.get(entry.getKey())))
                .count();
    }

    private synchronized void wake() {
        notifyAll();
    }
}
