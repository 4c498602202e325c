package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.ErrorContext;
import io.pocketbus.ErrorSource;
import io.pocketbus.MessageContext;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.Retry;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryTest extends ProcessorFixture {
    private final Instant start = time.now();

    @Test
    void pausesDoubleUpToTheCapAndTheLastFailureIsOnTheDeadLetter() {
        send("bad");
        start(options().retry(Retry.exponential(SECOND, Duration.ofSeconds(10))).onMessage(this::failBadOnes));
        time.advance(HOUR);

        assertThat(handled)
                .containsExactlyElementsOf(Stream.of(0, 1, 3, 7, 15, 25, 35, 45, 55, 65)
                        .map(second -> "bad at " + second)
                        .toList());
        var dead = next(deadLetters());
        assertThat(dead.deadLetterReason()).isEqualTo("MaxDeliveryCountExceeded");
        assertThat(dead.applicationProperties())
                .containsEntry(Retry.LAST_ERROR_TYPE, "java.io.IOException")
                .containsEntry(Retry.LAST_ERROR_MESSAGE, "Try 9 failed.");
        assertThat(errors).hasSize(10).extracting(ErrorContext::errorSource).containsOnly(ErrorSource.USER_CALLBACK);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300})
    void theLockIsKeptThroughAPauseOfAnyLengthWhileTheOthersGoOn(int renewalSeconds) {
        send("bad", "a", "b");
        start(options()
                .retry(Retry.exponential(HOUR, HOUR))
                .maxAutoLockRenewalDuration(Duration.ofSeconds(renewalSeconds))
                .onMessage(this::failBadOnes));
        time.advance(HOUR);

        assertThat(handled).containsExactly("bad at 0", "a at 0", "b at 0", "bad at 3600");
        assertThat(bus.count(BrokerEvent.Kind.LOCK_EXPIRED)).isZero();
    }

    @Test
    void aShortOutageDeadLettersNothingEvenWithDuplicateDetection() {
        bus.admin().deleteQueue("orders");
        bus.admin()
                .createQueue(
                        "orders",
                        QueueOptions.builder().requiresDuplicateDetection(true).build());
        send(numbers(1000));
        start(options().retry(Retry.exponential(Duration.ofMillis(100), MINUTE)).onMessage(context -> {
            if (time.now().isBefore(start.plus(SECOND))) {
                throw new IOException("The database is down.");
            }
            record(context);
        }));
        time.advance(MINUTE);

        assertThat(handled).containsExactlyInAnyOrder(numbers(1000));
    }

    @Test
    void receivingStopsWhileTheMostMessagesAreWaiting() {
        send("bad", "bad", "bad", "a");
        start(options()
                .retry(Retry.exponential(MINUTE, MINUTE).withMaxWaitingMessages(2))
                .onMessage(this::failBadOnes));
        time.advance(MINUTE.minus(SECOND));

        assertThat(handled).hasSize(2);
        time.advance(HOUR);
        assertThat(handled).hasSize(31);
        assertThat(remaining("orders")).isZero();
    }

    @Test
    void namedExceptionsAndTheirSubtypesDeadLetterAtOnce() {
        send("a");
        start(options()
                .retry(Retry.exponential(SECOND, MINUTE).withDeadLetterOn(IOException.class))
                .onMessage(context -> {
                    throw new CompletionException(new FileNotFoundException("x".repeat(5000)));
                }));
        letProcessorsWork();

        var dead = next(deadLetters());
        assertThat(dead.deadLetterReason()).isEqualTo("java.io.FileNotFoundException");
        assertThat(dead.deadLetterErrorDescription()).isEqualTo("x".repeat(4096));
        assertThat(errors).hasSize(1);
    }

    @Test
    void recordingAFailureNeverOverfillsAMessagesProperties() {
        client.getQueueSender("orders")
                .sendMessage(ServiceBusMessage.builder()
                        .applicationProperty("first", "x".repeat(32_500))
                        .applicationProperty("second", "x".repeat(32_500))
                        .build());
        start(options().retry(Retry.exponential(SECOND, SECOND)).onMessage(context -> {
            if (context.message().deliveryCount() == 0) {
                throw new IOException("y".repeat(2000));
            }
            record(context);
        }));
        time.advance(SECOND);

        assertThat(handled).hasSize(1);
    }

    @Test
    void stoppingDoesNotWaitForAPauseAndLeavesTheMessageAvailable() {
        send("bad");
        var processor = start(options().retry(Retry.exponential(HOUR, HOUR)).onMessage(this::failBadOnes));
        letProcessorsWork();
        processor.close();

        assertThat(poll()).singleElement().satisfies(message -> {
            assertThat(message.deliveryCount()).isOne();
            assertThat(message.applicationProperties()).containsKey(Retry.LAST_ERROR_TYPE);
        });
        assertThat(errors).hasSize(1);
    }

    @Test
    void aLockThatIsLostDuringThePauseIsReportedOnceAndFreesItsPlace() {
        send("bad");
        start(options()
                .retry(Retry.exponential(HOUR, HOUR).withMaxWaitingMessages(1))
                .onMessage(this::failBadOnes));
        letProcessorsWork();
        bus.reset();
        send("a");
        time.advance(MINUTE);

        assertThat(handled).containsExactly("bad at 0", "a at 50");
        assertThat(errors)
                .extracting(ErrorContext::errorSource)
                .containsExactly(ErrorSource.USER_CALLBACK, ErrorSource.RENEW_LOCK);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void aSessionKeepsItsOrderWhileOtherSessionsGoOn(int prefetchCount) {
        sendInSession("slow", "twice", "after");
        sendInSession("quick", "other");
        startSessions(sessionOptions().prefetchCount(prefetchCount).onMessage(this::failTwice));
        time.advance(HOUR);

        assertThat(handled).contains("other at 0");
        assertThat(handled)
                .filteredOn(line -> !line.startsWith("other"))
                .containsExactly("twice at 0", "twice at 600", "twice at 1800", "after at 1800");
        assertThat(errors).hasSize(2);
    }

    @Test
    void releasingTheSessionDoesNotSkipThePause() {
        sendInSession("s", "twice");
        startSessions(sessionOptions().onMessage(context -> {
            context.releaseSession();
            failTwice(context);
        }));
        time.advance(HOUR);

        assertThat(handled).containsExactly("twice at 0", "twice at 600", "twice at 1800");
    }

    @Test
    void closingFreesASessionThatIsWaiting() {
        sendInSession("s", "twice");
        startSessions(sessionOptions().onMessage(this::failTwice));
        letProcessorsWork();
        client.close();

        var session = bus.client()
                .getQueueReceiver(
                        "steps", ReceiverOptions.builder().sessionId("s").build());
        assertThat(next(session).deliveryCount()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDeadLetterThatCannotBeHandledPausesWhileTheOthersGoOn(boolean throwing) {
        send("bad", "a");
        var receiver = receiver();
        receiver.receiveMessages(2, Duration.ZERO).forEach(receiver::deadLetterMessage);
        var processor = start(options().subQueue(ServiceBusSubQueue.DEAD_LETTER).onMessage(context -> {
            try {
                failBadOnes(context);
            } catch (IOException e) {
                if (throwing) {
                    throw e;
                }
                context.abandon();
            }
        }));
        time.advance(Duration.ofSeconds(10));
        processor.stop();

        assertThat(handled).containsExactly("bad at 0", "a at 0", "bad at 1", "bad at 3", "bad at 7");
        List<ServiceBusReceivedMessage> left = deadLetters().receiveMessages(2, Duration.ZERO);
        assertThat(bodies(left)).containsExactly("bad");
        assertThat(left.get(0).applicationProperties()).doesNotContainKey(Retry.LAST_ERROR_TYPE);
    }

    @Test
    void withoutAnErrorHandlerAFailedMessageIsStillRetried() {
        send("twice");
        start(ProcessorOptions.builder()
                .retry(Retry.exponential(SECOND, MINUTE))
                .onMessage(this::failTwice));
        time.advance(MINUTE);

        assertThat(handled).containsExactly("twice at 0", "twice at 1", "twice at 3");
    }

    @Test
    void jitterOnlyShortensAndNoPauseOverflows() {
        Retry retry = Retry.exponential(MINUTE, HOUR).withJitter(0.5);
        List<Duration> pauses =
                Stream.generate(() -> retry.pauseAfter(2)).limit(100).distinct().toList();

        assertThat(pauses)
                .hasSizeGreaterThan(1)
                .allSatisfy(pause -> assertThat(pause).isBetween(MINUTE, MINUTE.plus(MINUTE)));
        Duration forever = ChronoUnit.FOREVER.getDuration();
        assertThat(Retry.exponential(SECOND, forever).pauseAfter(Integer.MAX_VALUE))
                .isEqualTo(forever);
    }

    @Test
    void aRetryThatCouldNotWorkIsRefused() {
        Retry retry = Retry.exponential(SECOND, MINUTE);
        assertThatIllegalArgumentException().isThrownBy(() -> Retry.exponential(MINUTE, SECOND));
        assertThatIllegalArgumentException().isThrownBy(() -> Retry.exponential(Duration.ZERO, SECOND));
        assertThatIllegalArgumentException().isThrownBy(() -> retry.withJitter(Double.NaN));
        assertThatIllegalArgumentException().isThrownBy(() -> retry.withMaxWaitingMessages(0));
        assertThatIllegalArgumentException()
                .isThrownBy(options().retry(retry).receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)::build)
                .withMessageContaining("PEEK_LOCK");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> start(options()
                        .retry(retry.withDeadLetterOn(IOException.class))
                        .subQueue(ServiceBusSubQueue.DEAD_LETTER)))
                .withMessageContaining("dead letters already");
    }

    private void failBadOnes(MessageContext context) throws IOException {
        failIf(context.message().bodyAsString().equals("bad"), context.message());
    }

    private void failTwice(MessageContext context) throws IOException {
        var message = context.message();
        failIf(message.bodyAsString().equals("twice") && message.deliveryCount() < 2, message);
    }

    private void failIf(boolean fails, ServiceBusReceivedMessage message) throws IOException {
        handled.add(message.bodyAsString() + " at "
                + Duration.between(start, time.now()).toSeconds());
        if (fails) {
            throw new IOException("Try " + message.deliveryCount() + " failed.");
        }
    }

    private ServiceBusReceiver deadLetters() {
        return receiver(ReceiverOptions.builder().subQueue(ServiceBusSubQueue.DEAD_LETTER));
    }

    private SessionProcessorOptions.Builder sessionOptions() {
        return SessionProcessorOptions.builder()
                .onError(errors::add)
                .retry(Retry.exponential(Duration.ofMinutes(10), HOUR));
    }

    private void startSessions(SessionProcessorOptions.Builder options) {
        client.getQueueSessionProcessor("steps", options.build()).start();
    }
}
