package io.pocketbus.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class NamespaceLockTest {
    private final NamespaceLock lock = new NamespaceLock();
    private long count;

    @Test
    void moreThreadsThanCoresLoseNoUpdate() throws Exception {
        int threads = 2 * Runtime.getRuntime().availableProcessors() + 4;
        for (FutureTask<?> task :
                Stream.generate(() -> start(this::countTo50000)).limit(threads).toList()) {
            task.get();
        }
        assertThat(count).isEqualTo(50_000L * threads);
    }

    @Test
    void itIsFreeOnlyAfterAsManyUnlocksAsLocks() {
        lock.lock();
        lock.lock();
        lock.unlock();
        assertThat(CompletableFuture.supplyAsync(lock::tryLock).join()).isFalse();
        lock.unlock();
        assertThat(CompletableFuture.supplyAsync(lock::tryLock).join()).isTrue();
    }

    @Test
    void anInterruptedThreadGetsItAndStaysInterrupted() throws Exception {
        lock.lock();
        CompletableFuture<Boolean> arrived = new CompletableFuture<>();
        FutureTask<?> waiter = start(() -> {
            Thread.currentThread().interrupt();
            arrived.complete(true);
            lock.lock();
            assertThat(count).isEqualTo(1);
            assertThat(Thread.interrupted()).isTrue();
        });
        arrived.join();
        count = 1;
        lock.unlock();
        waiter.get();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 7})
    void threadsThatNumberThemselvesAreToldApart(long id) throws Exception {
        onThreadWithId(id, lock::lock);

        onThreadWithId(id, () -> {
            assertThatThrownBy(lock::assertHeld).isInstanceOf(AssertionError.class);
            assertThat(lock.tryLock()).isFalse();
        });
    }

    private static void onThreadWithId(long id, Runnable work) throws Exception {
        FutureTask<?> task = new FutureTask<>(work, null);
        new Thread(task) {
            @Override
            public long getId() {
                return id;
            }
        }.start();
        task.get();
    }

    @SuppressWarnings("ThreadPriorityCheck") // The result does not depend on the yield.
    private void countTo50000() {
        for (int i = 0; i < 50_000; i++) {
            lock.lock();
            long before = count;
            if (i % 1_000 == 0) {
                // The others must sleep while the holder is off its core.
                Thread.yield();
            }
            count = before + 1;
            lock.unlock();
        }
    }

    private static FutureTask<?> start(Runnable work) {
        FutureTask<?> task = new FutureTask<>(work, null);
        new Thread(task).start();
        return task;
    }
}
