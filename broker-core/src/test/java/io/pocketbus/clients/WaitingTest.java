package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pocketbus.ClosedException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.behaviour.Proves;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitingTest extends ClientsFixture {
    @Test
    @Proves("RCV-5")
    void aBlockedReceiveEndsWhenVirtualTimeReachesItsTimeOut() {
        var waiting = block(() -> receiver().receiveMessages(1, HOUR));
        time.advance(HOUR.minusMillis(1));
        assertThat(waiting.result()).isNotDone();
        time.advance(Duration.ofMillis(1));
        assertThat(waiting.result().join()).isEmpty();
    }

    @Test
    void aReceiveAlsoEndsOnTheRealClock() {
        assertThat(receiver().receiveMessages(1, Duration.ofMillis(10))).isEmpty();
        assertThat(receiver().receiveMessagesAsync(1, Duration.ofMillis(10)).join())
                .isEmpty();
    }

    @Test
    void aMessageThatArrivesAtTheTimeOutIsDelivered() {
        client.getQueueSender("orders")
                .scheduleMessage(ServiceBusMessage.of("a"), time.now().plus(HOUR));
        var pending = receiver().receiveMessagesAsync(1, HOUR);
        time.advance(HOUR);
        assertThat(bodies(pending.getNow(List.of()))).containsExactly("a");
    }

    @Test
    void theLongestDurationDoesNotOverflow() {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        var blocking = block(() -> receiver().receiveMessages(1, forever));
        var pending = receiver().receiveMessagesAsync(1, forever);
        time.advance(Duration.ofDays(365));
        send("a", "b");
        assertThat(bodies(blocking.result().join())).containsExactly("a");
        assertThat(bodies(pending.join())).containsExactly("b");
    }

    @Test
    void anInterruptEndsAReceiveAndKeepsTheFlag() {
        var waiting = block(() -> {
            Throwable failure = catchThrowable(() -> receiver().receiveMessages(1));
            return failure instanceof ServiceBusException
                    && Thread.currentThread().isInterrupted();
        });
        waiting.thread().interrupt();
        assertThat(waiting.result().join()).isTrue();
        send("a");
        assertThat(bodies(poll())).containsExactly("a");
    }

    @Test
    void anInterruptThatRacesWithAMessageLosesNothing() {
        var deleting = receiver(ReceiverOptions.builder().receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE));
        for (int round = 0; round < 50; round++) {
            var waiting = block(() -> deleting.receiveMessages(1));
            send("a");
            waiting.thread().interrupt();
            var all = new ArrayList<>(
                    waiting.result().exceptionally(failure -> List.of()).join());
            all.addAll(deleting.receiveMessages(5, Duration.ZERO));
            assertThat(all).extracting(ServiceBusReceivedMessage::deliveryCount).containsExactly(0);
        }
    }

    @Test
    void anInterruptedThreadCanStillSettleButReceivesNothing() {
        send("a", "b");
        var receiver = receiver();
        var first = next(receiver);
        Thread.currentThread().interrupt();
        try {
            receiver.completeMessage(first);
            assertThatThrownBy(() -> next(receiver)).hasCauseInstanceOf(InterruptedException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(bodies(poll())).containsExactly("b");
    }

    @Test
    @Proves("RCV-7")
    void closingTheClientWakesEveryKindOfWait() {
        var anySession = ReceiverOptions.builder().nextAvailableSession().build();
        var waits = List.of(
                block(() -> receiver().receiveMessages(1)).result(),
                block(() -> receiver(ReceiverOptions.builder().prefetchCount(3)).receiveMessages(1))
                        .result(),
                block(() -> client.getQueueReceiver("steps", anySession)).result(),
                receiver().receiveMessagesAsync(1),
                client.getQueueReceiverAsync("steps", anySession));
        client.close();
        for (var wait : waits) {
            assertThatThrownBy(wait::join).cause().isExactlyInstanceOf(ClosedException.class);
        }
    }

    @Test
    void closingEndsAnIterationQuietly() {
        var receiver = receiver();
        var iterating = block(() -> receiver.iterator().hasNext());
        receiver.close();
        assertThat(iterating.result().join()).isFalse();
    }

    @Test
    void aFailureThatEndsAWaitIsNotWrapped() {
        var waiting = block(() -> catchThrowable(() -> receiver().receiveMessages(1)));
        bus.admin().deleteQueue("orders");
        assertThat(waiting.result().join()).isInstanceOf(MessagingEntityNotFoundException.class);
    }

    @Test
    @Proves("SES-9")
    void theWaitForASessionIs65SecondsByDefault() {
        var pending = client.getQueueReceiverAsync(
                "steps", ReceiverOptions.builder().nextAvailableSession().build());
        time.advance(Duration.ofSeconds(64));
        assertThat(pending).isNotDone();
        time.advance(SECOND);
        assertThatThrownBy(() -> pending.getNow(null)).hasCauseInstanceOf(OperationTimeoutException.class);
    }

    @Test
    void closingAReceiverEndsAllOfItsWaitsAndNobodyElses() {
        var closing = client.getQueueReceiver("orders");
        var first = closing.receiveMessagesAsync(1, HOUR);
        var other = client.getQueueReceiver("orders").receiveMessagesAsync(1, HOUR);
        var last = closing.receiveMessagesAsync(1, HOUR);

        closing.close();
        send("a");

        assertThat(catchThrowable(first::join)).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(catchThrowable(last::join)).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(bodies(other.join())).containsExactly("a");
    }
}
