package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.messaging.servicebus.ServiceBusException;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import com.azure.messaging.servicebus.models.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.hooks.Call;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.hooks.Interceptor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Cases in which the Java SDK would hide a refusal, or lose a message, if the endpoint did not allow for it. */
class NoSilentLossTest extends SdkFixture {
    @Test
    void largeReceivesThatDeleteLoseNothing() {
        given("orders", IntStream.range(0, 4_000).mapToObj(Integer::toString).toArray(String[]::new));
        var receiver = closing(receiving("orders")
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .buildClient());

        for (int from = 0; from < 4_000; from += 500) {
            assertThat(bodies(receive(receiver, 500)))
                    .isEqualTo(IntStream.range(from, from + 500)
                            .mapToObj(Integer::toString)
                            .toList());
        }
    }

    @Test
    void aLongDescriptionIsDeadLetteredWhole() {
        given("orders", "a");
        var receiver = receiver("orders");
        String description = "x".repeat(4_097);

        receiver.deadLetter(receive(receiver), new DeadLetterOptions().setDeadLetterErrorDescription(description));

        assertThat(receive(receiver("orders/$deadletterqueue")).getDeadLetterErrorDescription())
                .isEqualTo(description);
    }

    @Test
    void aRefusedDeadLetteringIsSeen() {
        given("orders", "a");
        var receiver = receiver("orders");
        var message = receive(receiver);
        Hooks.behind(Adapters.connect(bus)).install(TooBusyToDeadLetter::new);

        assertThatThrownBy(() -> receiver.deadLetter(message))
                .isInstanceOf(ServiceBusException.class)
                .hasMessageContaining("com.microsoft:server-busy");

        assertThat(storedBodies("orders")).containsExactly("a");
    }

    @Test
    void deadLetteringAfterTheLockHasEndedIsSeenToFail() {
        given("orders", "a");
        var receiver = receiver("orders");
        var message = receive(receiver);
        time.advance(LOCK);

        assertThatThrownBy(() -> receiver.deadLetter(message)).hasMessageContaining("com.microsoft:message-lock-lost");
    }

    @Test
    void aSendInAnotherConnectionsTransactionIsSeenToFail() {
        var transaction = sender("orders").createTransaction();
        var stranger = closing(newConnection(endpoint.connectionString())
                .sender()
                .queueName("orders")
                .buildClient());
        var own = stranger.createTransaction();

        assertThatThrownBy(() -> stranger.sendMessage(new ServiceBusMessage("a"), transaction))
                .hasStackTraceContaining("declared on another connection");

        stranger.commitTransaction(own);
        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void aCopyOfAMessageThatNeverExpiresNeverExpires() {
        given("orders", "a");
        var receiver = receiver("orders");
        var message = receive(receiver);

        sender("orders").sendMessage(new ServiceBusMessage(message));
        receiver.complete(message);

        time.advance(Duration.ofDays(365));
        assertThat(bus.client().getQueueReceiver("orders").receiveMessages(1, Duration.ZERO))
                .hasSize(1);
    }

    @Test
    void aTimeToLiveTooLongForTheHeaderIsReadFromTheExpiryAndSurvivesACopy() {
        Duration timeToLive = Duration.ofDays(100);
        bus.client()
                .getQueueSender("orders")
                .sendMessage(io.pocketbus.ServiceBusMessage.builder()
                        .timeToLive(timeToLive)
                        .build());
        var message = receive(receiver("orders"));

        sender("orders").sendMessage(new ServiceBusMessage(message));

        assertThat(message.getRawAmqpMessage()
                        .getProperties()
                        .getAbsoluteExpiryTime()
                        .toInstant())
                .isEqualTo(START.plus(timeToLive));
        assertThat(stored("orders").get(1).timeToLive()).isEqualTo(timeToLive);
    }

    @Test
    void aSessionIdMeansNothingWhereSessionsAreNotRequired() {
        sender("orders").sendMessage(new ServiceBusMessage("a").setSessionId("s"));
        var receiver = receiver("orders");
        receiver.defer(receive(receiver));

        var deferred = receiver.receiveDeferredMessage(1);
        receiver.renewMessageLock(deferred);
        receiver.complete(deferred);

        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void aSessionsDeadLetterIsSettledWithoutItsSession() {
        givenInSession("s", "a");
        var session = session("s");
        session.deadLetter(receive(session));
        var deadLetters = receiver("chats/$deadletterqueue");
        deadLetters.defer(receive(deadLetters));

        deadLetters.complete(deadLetters.receiveDeferredMessage(1));

        assertThat(admin.getQueueRuntimeProperties("chats").deadLetterMessageCount())
                .isZero();
    }

    /** Refuses dead-lettering, as an injected fault does. */
    private static final class TooBusyToDeadLetter implements Interceptor {
        @Override
        public <T> CompletableFuture<T> intercept(Call call, Supplier<CompletableFuture<T>> engine) {
            if (call.kind() == Call.Kind.DEAD_LETTER) {
                throw new ServiceBusServerBusyException("Busy.");
            }
            return engine.get();
        }

        @Override
        public void removed() {}
    }
}
