package io.pocketbus.test;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.azure.messaging.servicebus.ServiceBusException;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusProcessorClient;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.test.setup.Blueprint;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The timers of Microsoft's SDK follow the virtual time of their own namespace, and no other timers do. */
class SdkTimersTest extends SdkFixture {
    @Repeated
    void aHandlerOfNinetySecondsHasItsLockRenewedAndRunsOnce() {
        send("lamp");
        start(processor(context -> {
                    time.advance(ofSeconds(90));
                    note(context);
                })
                .buildProcessorClient());

        assertThat(bus).queue("orders").everCompleted().hasBodies("lamp");
        assertThat(handled).containsExactly("lamp at 90");
        assertThat(bus.count(BrokerEvent.Kind.LOCK_RENEWED)).isEqualTo(1);
    }

    @Repeated
    void aHandlerThatOutlastsTheLimitOfRenewalsRunsAgain() {
        send("lamp");
        start(processor(context -> {
                    note(context);
                    time.advance(context.getMessage().getDeliveryCount() == 0 ? ofMinutes(7) : Duration.ZERO);
                })
                .buildProcessorClient());

        assertThat(bus).queue("orders").everCompleted().singleMessage().hasDeliveryCount(1);
        assertThat(handled).containsExactly("lamp at 0", "lamp at 420");
    }

    @Repeated
    void aPrefetchedMessageIsRenewedInTimeAfterItsWaitInTheBuffer() {
        send("lamp");
        send("book");
        start(slowProcessorWithPrefetch(ofSeconds(40)));

        assertThat(bus).queue("orders").everCompleted().hasBodies("lamp", "book");
        assertThat(handled).containsExactly("lamp at 0", "book at 40");
    }

    @Repeated
    void aPrefetchedMessageWhoseLockEndsInTheBufferIsHandledAgain() {
        send("lamp");
        send("book");
        start(slowProcessorWithPrefetch(ofSeconds(70)));

        assertThat(bus).whenIdle();
        assertThat(handled).startsWith("lamp at 0", "book at 70", "book at 140");
    }

    private ServiceBusProcessorClient slowProcessorWithPrefetch(Duration work) {
        return processor(context -> {
                    note(context);
                    time.advance(work);
                })
                .prefetchCount(5)
                .buildProcessorClient();
    }

    @Repeated
    @PocketbusTest(startingAt = "2020-01-01T09:00:00Z")
    void theApplicationReadsALocksEndOnVirtualTimeWhileTheSdkStillRenewsIt() {
        send("lamp");
        start(processor(context -> {
                    handled.add(context.getMessage().getLockedUntil().toString());
                    time.advance(ofSeconds(90));
                })
                .buildProcessorClient());

        assertThat(bus).queue("orders").everCompleted().hasBodies("lamp");
        assertThat(handled).containsExactly("2020-01-01T09:01Z");
        assertThat(bus.count(BrokerEvent.Kind.LOCK_RENEWED)).isEqualTo(1);
    }

    @Repeated
    @PocketbusTest(startingAt = "2020-01-01T09:00:00Z")
    void theEndOfARenewedLockIsOnVirtualTimeToo() {
        CompletableFuture<OffsetDateTime> lockedUntil = new CompletableFuture<>();
        send("lamp");
        start(processor(context -> {
                    time.advance(ofSeconds(90));
                    lockedUntil.complete(context.getMessage().getLockedUntil());
                })
                .buildProcessorClient());

        assertThat(bus).queue("orders").everCompleted().hasBodies("lamp");
        assertThat(lockedUntil.join()).isBetween("2020-01-01T09:01:30Z", "2020-01-01T09:01:51Z");
    }

    @Repeated
    void aStepThatIsDueInAnHourIsHandledThen() {
        start(sessionProcessor().buildProcessorClient());
        sendStep("a");
        sender("steps")
                .scheduleMessage(
                        new ServiceBusMessage("later").setSessionId("a"),
                        OffsetDateTime.now(time.clock()).plusHours(1));

        time.advance(ofHours(2));

        assertThat(handled).containsExactly("a at 0", "later at 3600");
    }

    @Repeated
    void aSessionProcessorTakesTheNextSessionAfterItsIdleTimeOutAndItsPause() {
        sendStep("a");
        sendStep("b");
        sendStep("c");
        start(sessionProcessor().buildProcessorClient());

        time.advance(ofMinutes(3));

        assertThat(handled).containsExactly("a at 0", "b at 61", "c at 122");
    }

    @Repeated
    void waitingCutsThePauseBetweenSessionsShort() {
        sendStep("a");
        sendStep("b");
        start(sessionProcessor().buildProcessorClient());

        time.advance(ofMinutes(1));

        assertThat(bus).queue("steps").isEmpty();
        assertThat(handled).containsExactly("a at 0", "b at 60");
    }

    @Repeated
    void anOrderThatIsNeverSettledIsDeadLetteredAfterTenLocks() {
        send("lamp");
        start(processor(this::note).disableAutoComplete().buildProcessorClient());

        time.advance(ofMinutes(10));

        assertThat(bus).queue("orders").isEmpty().deadLetterQueue().hasReasons("MaxDeliveryCountExceeded");
        assertThat(handled).hasSize(10).endsWith("lamp at 480", "lamp at 540");
    }

    @Repeated
    void aLockThatTheTestLetsExpireFreesItsMessage() {
        send("lamp");
        var receiver = closedLater(sdk.receiver()
                .queueName("orders")
                .maxAutoLockRenewDuration(Duration.ZERO)
                .buildClient());
        ServiceBusReceivedMessage first = receiver.receiveMessages(1).iterator().next();

        assertThat(time.advanceToNextDeadline()).isEqualTo(ofMinutes(1));

        assertThatThrownBy(() -> receiver.complete(first)).isInstanceOf(ServiceBusException.class);
        assertThat(receiver.receiveMessages(1).iterator().next().getDeliveryCount())
                .isEqualTo(1);
    }

    @Repeated
    void aBusyServerIsRetriedWithoutTheSdksFourSeconds(Faults faults) {
        // Were each retry to wait as the SDK does by default, these would outlast the test's time-out.
        var sender = sender("orders");
        for (int i = 0; i < 4; i++) {
            faults.failNext(5, Operation.SEND, Failure.SERVER_BUSY);
            sender.sendMessage(new ServiceBusMessage("lamp"));
        }

        assertThat(faults.injected()).hasSize(20);
        assertThat(bus).queue("orders").hasSize(4);
    }

    @Repeated
    @PocketbusTest(applicationClock = ApplicationClock.REAL)
    void anApplicationOnTheRealClockSeesOneConsistentWorld() {
        time.advance(ofHours(3));
        sender("orders")
                .scheduleMessage(
                        new ServiceBusMessage("lamp").setTimeToLive(ofHours(1)),
                        OffsetDateTime.now(UTC).plusMinutes(5));

        time.advance(ofMinutes(4));
        assertThat(bus).queue("orders").hasScheduledMessageCount(1);
        time.advance(ofMinutes(1));
        assertThat(bus).queue("orders").hasActiveMessageCount(1);

        time.advance(ofMinutes(10));
        var message = closedLater(sdk.receiver().queueName("orders").buildClient())
                .receiveMessages(1)
                .iterator()
                .next();
        OffsetDateTime now = OffsetDateTime.now(UTC);
        var roughly = within(30, ChronoUnit.SECONDS);
        assertThat(message.getEnqueuedTime()).isCloseTo(now.minusMinutes(10), roughly);
        assertThat(message.getScheduledEnqueueTime()).isCloseTo(now.minusMinutes(10), roughly);
        assertThat(message.getExpiresAt()).isCloseTo(now.plusMinutes(50), roughly);
        assertThat(message.getLockedUntil()).isCloseTo(now.plusMinutes(1), roughly);
    }

    @Test
    void aScheduledTimeComesBackAsItWasSent() {
        OffsetDateTime due = OffsetDateTime.now(time.clock()).plusMinutes(5);
        sender("orders").scheduleMessage(new ServiceBusMessage("lamp"), due);

        assertThat(bus).queue("orders").singleMessage().hasScheduledEnqueueTime(due.toInstant());
    }

    @Test
    void theApplicationsOwnTimersStayOnTheRealClockEvenInsideAHandler() {
        CompletableFuture<Long> fired = new CompletableFuture<>();
        send("lamp");
        start(processor(context -> closedLater(Mono.delay(ofMinutes(10)).subscribe(fired::complete)::dispose))
                .buildProcessorClient());

        time.advance(ofHours(1));

        assertThat(bus).queue("orders").isEmpty();
        assertThat(fired).isNotDone();
    }

    @Test
    void anotherNamespacesTimeLeavesTheTimersAlone() {
        sendStep("a");
        sendStep("b");
        start(sessionProcessor().buildProcessorClient());
        assertThat(bus).whenIdle();

        try (TestNamespace other = TestNamespace.open(new Blueprint());
                TestNamespace.Binding unused = other.bindThread()) {
            other.time().advance(ofHours(1));
        }

        assertThat(bus).queue("steps").hasBodies("b");
    }
}
