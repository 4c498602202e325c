package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ErrorContext;
import io.pocketbus.ErrorSource;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.behaviour.Proves;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class SessionProcessorTest extends ClientsFixture {
    @Test
    @Proves("SES-10")
    void eachSessionKeepsItsOrderWhileSessionsRunInParallel() {
        Map<String, List<String>> bySession = new ConcurrentHashMap<>();
        start(options()
                .maxConcurrentSessions(4)
                .prefetchCount(3)
                .sessionIdleTimeout(SECOND)
                .onMessage(context -> {
                    var message = context.message();
                    if (message.sequenceNumber() % 7 == 0 && message.deliveryCount() == 0) {
                        context.releaseSession();
                    }
                    bySession
                            .computeIfAbsent(message.sessionId(), id -> new CopyOnWriteArrayList<>())
                            .add(message.bodyAsString());
                }));
        for (String body : numbers(50)) {
            for (String session : numbers(12)) {
                sendInSession(session, body);
            }
        }
        time.advance(HOUR);
        assertThat(bySession)
                .hasSize(12)
                .allSatisfy((id, bodies) -> assertThat(bodies).containsExactly(numbers(50)));
        assertThat(errors).isEmpty();
    }

    @Test
    @Proves("SES-15")
    void anIdleSessionGivesUpItsPlaceAtTheTimeOut() {
        sendInSession("first", "a");
        sendInSession("second", "b");
        start(options()
                .maxConcurrentSessions(1)
                .onSessionInitializing(session -> handled.add("open " + session.sessionId()))
                .onSessionClosing(session -> handled.add("close " + session.sessionId())));
        time.advance(MINUTE.minusMillis(1));
        assertThat(handled).containsExactly("open first", "a");
        time.advance(Duration.ofMillis(1));
        assertThat(handled).containsExactly("open first", "a", "close first", "open second", "b");
        assertThat(errors).isEmpty();
    }

    @Test
    void aBusySessionIsRenewedWithTenSecondsToSpare() {
        List<Duration> lockLeft = new CopyOnWriteArrayList<>();
        for (String body : numbers(700)) {
            sendInSession("busy", body);
        }
        start(options().onMessage(context -> {
            time.advance(Duration.ofMillis(100));
            lockLeft.add(Duration.between(time.now(), context.session().lockedUntil()));
        }));
        letProcessorsWork();
        assertThat(lockLeft).hasSize(700);
        assertThat(Collections.min(lockLeft)).isGreaterThanOrEqualTo(Duration.ofSeconds(10));
        assertThat(errors).isEmpty();
    }

    @Test
    void listedSessionsThatAllHaveAPlaceAreHeldForGood() {
        start(options().sessionIds(List.of("mine")).onSessionClosing(session -> handled.add("closed")));
        time.advance(HOUR);
        sendInSession("mine", "a");
        sendInSession("other", "b");
        letProcessorsWork();
        assertThat(handled).containsExactly("a");
        assertThat(errors).isEmpty();
    }

    @Test
    void moreListedSessionsThanPlacesTakeTurns() {
        sendInSession("third", "a");
        start(options()
                .sessionIds(List.of("first", "second", "third"))
                .maxConcurrentSessions(1)
                .sessionIdleTimeout(SECOND));
        time.advance(SECOND);
        assertThat(handled).isEmpty();
        time.advance(SECOND);
        assertThat(handled).containsExactly("a");
    }

    @Test
    void aListedSessionThatIsHeldElsewhereIsWaitedForQuietly() {
        sendInSession("s", "a");
        var holder = client.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("s").build());
        start(options().sessionIds(List.of("s")));
        time.advance(SECOND);
        holder.close();
        time.advance(MINUTE);
        assertThat(handled).containsExactly("a");
        assertThat(errors).isEmpty();
    }

    @Test
    void aSlowHandlerKeepsTheSessionHoweverLongItHasBeenHeld() {
        sendInSession("s", "a", "b", "c");
        start(options().onMessage(context -> {
            time.advance(Duration.ofMinutes(4));
            record(context);
        }));
        eventually(() -> remaining("steps") == 0);
        assertThat(handled).containsExactly("a", "b", "c");
        assertThat(errors).isEmpty();
    }

    @Test
    void aLostSessionIsReportedAndAcceptedAgain() {
        sendInSession("s", "a", "b");
        start(options()
                .maxConcurrentSessions(1)
                .maxAutoLockRenewalDuration(Duration.ZERO)
                .onMessage(context -> {
                    record(context);
                    if (handled.size() == 1) {
                        time.advance(MINUTE);
                    }
                }));
        eventually(() -> remaining("steps") == 0);
        assertThat(handled).containsExactly("a", "a", "b");
        assertThat(errors)
                .singleElement()
                .extracting(ErrorContext::exception)
                .isInstanceOf(SessionLockLostException.class);
    }

    @Test
    void severalCallsMayShareASession() {
        CyclicBarrier allRunning = new CyclicBarrier(3);
        sendInSession("s", "a", "b", "c");
        start(options().maxConcurrentCallsPerSession(3).onMessage(context -> allRunning.await()));
        eventually(() -> remaining("steps") == 0);
        assertThat(errors).isEmpty();
    }

    @Test
    void aFailingInitializerNeitherSpinsNorUsesUpDeliveries() {
        sendInSession("s", "a");
        var processor = start(options().maxConcurrentSessions(1).onSessionInitializing(session -> {
            throw new IOException("No state store.");
        }));
        time.advance(MINUTE);
        processor.stop();
        assertThat(errors).hasSizeBetween(2, 10);
        assertThat(next(client.getQueueReceiver(
                                "steps",
                                ReceiverOptions.builder().sessionId("s").build()))
                        .deliveryCount())
                .isZero();
    }

    @Test
    void stoppingRunsTheClosingHandlerAndFreesTheSession() {
        sendInSession("s", "a");
        var processor = start(options().onSessionClosing(session -> session.setState(new byte[] {1})));
        letProcessorsWork();
        processor.stop();
        assertThat(client.getQueueReceiver(
                                "steps",
                                ReceiverOptions.builder().sessionId("s").build())
                        .session()
                        .getState())
                .containsExactly(1);
    }

    @Test
    void anEntityWithoutSessionsIsReportedWithoutSpinning() {
        client.getQueueSessionProcessor(
                        "orders", options().maxConcurrentSessions(1).build())
                .start();
        letProcessorsWork();
        assertThat(errors).extracting(ErrorContext::errorSource).containsExactly(ErrorSource.ACCEPT_SESSION);
    }

    @Test
    void waitingSessionsFollowEachOtherWithAFlatStack() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Set<Integer> depths = ConcurrentHashMap.newKeySet();
        for (String session : numbers(500)) {
            sendInSession(session, "a");
        }
        start(options().maxConcurrentSessions(1).onMessage(context -> {
            threads.add(Thread.currentThread());
            depths.add(Thread.currentThread().getStackTrace().length);
            context.releaseSession();
        }));
        letProcessorsWork();
        assertThat(remaining("steps")).isZero();
        assertThat(threads).doesNotContain(Thread.currentThread());
        assertThat(depths).hasSize(1);
    }

    @Test
    void aWorkerThatAHandlerStartsDoesNotWaitForThatHandler() {
        CountDownLatch secondRan = new CountDownLatch(1);
        sendInSession("first", "a");
        sendInSession("second", "b");
        ServiceBusProcessor[] processor = new ServiceBusProcessor[1];
        processor[0] = client.getQueueSessionProcessor(
                "steps",
                options()
                        .maxConcurrentSessions(1)
                        .onMessage(context -> {
                            if (context.session().sessionId().equals("first")) {
                                processor[0].updateConcurrency(2);
                                secondRan.await();
                            }
                            record(context);
                            secondRan.countDown();
                        })
                        .build());
        processor[0].start();
        eventually(() -> remaining("steps") == 0);
        assertThat(handled).containsExactly("b", "a");
    }

    @Test
    void theApplicationsExecutorRunsMessageHandlersOnly() {
        ExecutorService executor = Executors.newSingleThreadExecutor(work -> new Thread(work, "own"));
        sendInSession("first", "a");
        sendInSession("second", "b");
        start(options()
                .maxConcurrentSessions(1)
                .executor(executor)
                .onMessage(context -> {
                    handled.add("message " + Thread.currentThread().getName().equals("own"));
                    context.releaseSession();
                })
                .onSessionClosing(session -> handled.add(
                        "closing " + Thread.currentThread().getName().equals("own"))));
        letProcessorsWork();
        executor.shutdown();
        assertThat(handled).containsExactly("message true", "closing false", "message true", "closing false");
    }

    @Test
    void anInterruptInASessionHandlerDoesNotReachTheMessageHandler() {
        sendInSession("s", "a");
        start(options()
                .onSessionInitializing(session -> Thread.currentThread().interrupt())
                .onMessage(context -> handled.add("interrupted " + Thread.interrupted())));
        letProcessorsWork();
        assertThat(handled).containsExactly("interrupted false");
    }

    @Test
    void aSlowSessionIsRenewedAfterAQuickOneHasSetTheTimer() {
        sendInSession("quick", "a");
        sendInSession("slow", "b");
        start(options().maxConcurrentSessions(1).onMessage(context -> {
            time.advance(context.session().sessionId().equals("quick") ? SECOND : Duration.ofMinutes(4));
            record(context);
            context.releaseSession();
        }));
        eventually(() -> remaining("steps") == 0);
        assertThat(handled).containsExactly("a", "b");
        assertThat(errors).isEmpty();
    }

    private SessionProcessorOptions.Builder options() {
        return SessionProcessorOptions.builder().onMessage(this::record).onError(errors::add);
    }

    private ServiceBusProcessor start(SessionProcessorOptions.Builder options) {
        ServiceBusProcessor processor = client.getQueueSessionProcessor("steps", options.build());
        processor.start();
        return processor;
    }
}
