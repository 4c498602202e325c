package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ErrorContext;
import io.pocketbus.ErrorSource;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.behaviour.Proves;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessorTest extends ProcessorFixture {
    @Test
    void aMessageThatTheHandlerSettledIsLeftAlone() {
        send("returns", "throws");
        start(options().onMessage(context -> {
            context.deadLetter("Bad", null);
            if (context.message().bodyAsString().equals("throws")) {
                throw new AssertionError("after settling");
            }
        }));
        letProcessorsWork();
        assertThat(bus.admin().getQueueRuntimeProperties("orders").deadLetterMessageCount())
                .isEqualTo(2);
        assertThat(errors).extracting(ErrorContext::errorSource).containsExactly(ErrorSource.USER_CALLBACK);
    }

    @Test
    void withoutAutoCompleteAReturnLeavesTheLockToRunOut() {
        send("a");
        start(options().autoCompleteMessages(false));
        time.advance(MINUTE.minus(SECOND));
        assertThat(handled).containsExactly("a");
        time.advance(SECOND);
        assertThat(handled).containsExactly("a", "a");
    }

    @Test
    @Proves("LCK-11")
    void anExceptionAbandonsEvenWithoutAutoCompleteAndWhenTheErrorHandlerThrows() {
        send("a");
        start(options()
                .autoCompleteMessages(false)
                .onMessage(context -> {
                    record(context);
                    throw new IOException("always");
                })
                .onError(context -> {
                    throw new IllegalStateException("so does this");
                }));
        letProcessorsWork();
        assertThat(handled).hasSize(10);
        assertThat(remaining("orders")).isZero();
    }

    @Test
    void inReceiveAndDeleteModeNothingIsSettled() {
        send("a");
        start(options().receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE));
        time.advance(HOUR);
        assertThat(handled).containsExactly("a");
        assertThat(errors).isEmpty();
    }

    @Test
    @Proves("LCK-11")
    void eachSlowHandlerKeepsItsLock() {
        send("a", "b", "c");
        start(options().onMessage(context -> {
            time.advance(Duration.ofMinutes(4));
            record(context);
        }));
        eventually(() -> remaining("orders") == 0);
        assertThat(handled).containsExactly("a", "b", "c");
        assertThat(errors).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 120})
    void aHandlerThatOutlastsRenewalLosesItsLock(int renewalSeconds) {
        send("a");
        start(options()
                .maxAutoLockRenewalDuration(Duration.ofSeconds(renewalSeconds))
                .onMessage(context -> {
                    if (context.message().deliveryCount() == 0) {
                        time.advance(MINUTE.plusSeconds(renewalSeconds));
                    }
                }));
        eventually(() -> remaining("orders") == 0);
        assertThat(errors).extracting(ErrorContext::errorSource).containsExactly(ErrorSource.COMPLETE);
        assertThat(errors.get(0).exception()).isInstanceOf(MessageLockLostException.class);
    }

    @Test
    void aFailedRenewalGoesToTheErrorHandler() {
        send("a");
        start(options().onMessage(context -> {
            bus.reset();
            time.advance(MINUTE);
        }));
        eventually(() -> errors.size() == 2);
        assertThat(errors)
                .extracting(ErrorContext::errorSource)
                .containsExactly(ErrorSource.RENEW_LOCK, ErrorSource.COMPLETE);
    }

    @Test
    void aMissingQueueIsRetriedWithGrowingPausesUntilItExists() {
        bus.admin().deleteQueue("orders");
        start(options());
        letProcessorsWork();
        assertThat(errors).extracting(ErrorContext::errorSource).containsExactly(ErrorSource.RECEIVE);
        time.advance(Duration.ofMinutes(5));
        assertThat(errors).hasSizeBetween(10, 20);

        bus.admin().createQueue("orders");
        send("a");
        time.advance(Duration.ofSeconds(30));
        assertThat(handled).containsExactly("a");
    }

    @Test
    void concurrencyIsReachedNeverExceededAndCanBeRaised() {
        Semaphore gate = new Semaphore(0);
        send(numbers(10));
        var processor = start(options().maxConcurrentCalls(3).onMessage(context -> gate.acquire()));
        eventually(() -> gate.getQueueLength() == 3);
        processor.updateConcurrency(5);
        eventually(() -> gate.getQueueLength() == 5);
        assertThat(poll()).hasSize(5);
        gate.release(5);
        processor.stop();
        assertThat(remaining("orders")).isEqualTo(5);
    }

    @Test
    void everyMessageIsHandledOnceWhileSettingsChange() {
        var processor = start(options().maxConcurrentCalls(4));
        for (int round = 0; round < 100; round++) {
            send(numbers(20));
            processor.updateConcurrency(1 + round % 5);
            processor.updatePrefetchCount(round % 7);
            if (round % 3 == 0) {
                processor.stop();
                processor.start();
            }
        }
        letProcessorsWork();
        assertThat(handled).hasSize(2000);
        assertThat(remaining("orders")).isZero();
        assertThat(errors).isEmpty();
    }

    @Test
    void handlersRunOnTheApplicationsExecutorAndVirtualTimeWaitsForThem() {
        ExecutorService pool = Executors.newSingleThreadExecutor(work -> new Thread(work, "mine"));
        try (var processor = start(options()
                .executor(pool)
                .maxConcurrentCalls(3)
                .onMessage(context -> handled.add(Thread.currentThread().getName())))) {
            send(numbers(500));
            letProcessorsWork();
            assertThat(handled).hasSize(500).containsOnly("mine");
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void anExecutorThatRefusesCostsNoDelivery() {
        AtomicBoolean full = new AtomicBoolean(true);
        send("a");
        start(options()
                .onMessage(context -> handled.add("count " + context.message().deliveryCount()))
                .executor(work -> {
                    if (full.get()) {
                        throw new RejectedExecutionException("full");
                    }
                    work.run();
                }));
        time.advance(MINUTE);
        assertThat(errors).isNotEmpty().allMatch(error -> error.exception() instanceof RejectedExecutionException);
        full.set(false);
        time.advance(MINUTE);
        assertThat(handled).containsExactly("count 0");
    }

    @Test
    void aHandlerThatLeavesItsThreadInterruptedHarmsNoOtherMessage() {
        send("a", "b");
        start(options().onMessage(context -> {
            handled.add("interrupted " + Thread.currentThread().isInterrupted());
            Thread.currentThread().interrupt();
        }));
        letProcessorsWork();
        assertThat(handled).containsExactly("interrupted false", "interrupted false");
        assertThat(remaining("orders")).isZero();
    }
}
