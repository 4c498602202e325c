package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.messaging.servicebus.ServiceBusFailureReason;
import com.azure.messaging.servicebus.ServiceBusMessage;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class SessionTest extends SdkFixture {
    @Test
    void aSessionIsAcceptedByIdAndGivesOnlyItsMessages() {
        sender("chats").sendMessage(new ServiceBusMessage("x").setSessionId("other"));
        givenInSession("s", "a", "b");

        var session = session("s");

        assertThat(bodies(session.peekMessages(5))).containsExactly("a", "b");
        var messages = receive(session, 2);
        messages.forEach(session::complete);
        assertThat(bodies(messages)).containsExactly("a", "b");
        assertThat(storedBodies("chats")).containsExactly("x");
    }

    @Test
    void theNextSessionIsWaitedFor() {
        var sessions = closing(receivingSessions().disableAutoComplete().buildAsyncClient());
        var accepted = sessions.acceptNextSession().toFuture();
        sender("orders").sendMessage(new ServiceBusMessage("the connection is up"));
        assertThat(accepted).isNotDone();

        givenInSession("late", "a");

        assertThat(closing(accepted.join()).getSessionId()).isEqualTo("late");
    }

    @Test
    void withNoSessionTheAcceptTimesOutInRealTime() {
        var sessions = closing(newConnection(endpoint.connectionString())
                .retryOptions(new AmqpRetryOptions().setMaxRetries(0).setTryTimeout(Duration.ofSeconds(2)))
                .sessionReceiver()
                .queueName("chats")
                .buildClient());

        assertThatThrownBy(sessions::acceptNextSession)
                .hasStackTraceContaining("No session of 'chats' became available");
    }

    @Test
    void stateIsSetReadAndCleared() {
        var session = session("s");
        assertThat(session.getSessionState()).isNull();

        session.setSessionState(new byte[] {1, 2});
        assertThat(session.getSessionState()).containsExactly(1, 2);

        session.setSessionState(null);
        assertThat(session.getSessionState()).isNull();
    }

    @Test
    void aSessionsLockIsRenewedAndThenExpires() {
        givenInSession("s", "a");
        var session = session("s");
        var message = receive(session);

        time.advance(LOCK.minusSeconds(1));
        assertThat(session.renewSessionLock().toInstant())
                .isCloseTo(Instant.now().plus(LOCK), within(20, ChronoUnit.SECONDS));
        time.advance(LOCK.minusSeconds(1));
        session.setSessionState(new byte[] {1});
        time.advance(Duration.ofSeconds(1));

        assertFails(ServiceBusFailureReason.SESSION_LOCK_LOST, () -> session.complete(message));
        assertFails(ServiceBusFailureReason.SESSION_LOCK_LOST, session::renewSessionLock);
    }

    @Test
    void aHeldSessionCannotBeLockedUntilItsReceiverCloses() {
        givenInSession("s", "a");
        var holder = session("s");
        sdk = newConnection(endpoint.connectionString());
        assertFails(ServiceBusFailureReason.SESSION_CANNOT_BE_LOCKED, () -> session("s"));

        holder.close();

        assertThat(receive(session("s")).getBody()).hasToString("a");
    }

    @Test
    void aSessionsDeferredMessageIsReceivedAndCompleted() {
        givenInSession("s", "a");
        var session = session("s");
        session.defer(receive(session));

        session.complete(session.receiveDeferredMessage(1));

        assertThat(stored("chats")).isEmpty();
    }
}
