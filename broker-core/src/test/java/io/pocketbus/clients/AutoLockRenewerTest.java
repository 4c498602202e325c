package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.AutoLockRenewFailedException;
import io.pocketbus.AutoLockRenewTimeoutException;
import io.pocketbus.AutoLockRenewer;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.behaviour.Proves;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoLockRenewerTest extends ClientsFixture {
    private final List<ServiceBusException> failures = new CopyOnWriteArrayList<>();
    private final AutoLockRenewer renewer =
            new AutoLockRenewer(Duration.ofMinutes(10), (renewable, error) -> failures.add(error));
    private ServiceBusReceiver receiver;
    private ServiceBusReceivedMessage message;

    @BeforeEach
    void receiveAMessage() {
        send("a");
        receiver = receiver();
        message = next(receiver);
    }

    @Test
    @Proves("LCK-11")
    void aLockIsRenewedWhenTenSecondsRemain() {
        renewer.register(receiver, message);
        Instant first = message.lockedUntil();
        time.advance(Duration.ofSeconds(49));
        assertThat(message.lockedUntil()).isEqualTo(first);
        time.advance(SECOND);
        assertThat(message.lockedUntil()).isEqualTo(time.now().plus(MINUTE));
    }

    @Test
    @Proves("LCK-11")
    void oneJumpOfTenMinutesKeepsTheLock() {
        renewer.register(receiver, message);
        time.advance(Duration.ofMinutes(10));
        receiver.completeMessage(message);
        time.advance(HOUR);
        assertThat(failures).isEmpty();
    }

    @Test
    void afterTheMaximumTheLockLapsesAndTheFailureSaysWhy() {
        renewer.register(receiver, message);
        time.advance(Duration.ofMinutes(11));
        assertThatThrownBy(() -> receiver.completeMessage(message))
                .isInstanceOf(MessageLockLostException.class)
                .hasCauseInstanceOf(AutoLockRenewTimeoutException.class);
        assertThat(failures).isEmpty();
    }

    @Test
    void theMaximumCountsFromReceiptAndNotFromRegistration() {
        time.advance(Duration.ofSeconds(40));
        renewer.register(receiver, message, Duration.ofSeconds(90));
        time.advance(Duration.ofSeconds(49));
        assertThat(message.autoRenewError()).isNull();
        time.advance(SECOND);
        assertThat(message.autoRenewError()).isInstanceOf(AutoLockRenewTimeoutException.class);
    }

    @Test
    void aFailedRenewalIsReportedOnce() {
        renewer.register(receiver, message);
        bus.reset();
        time.advance(HOUR);
        assertThat(failures).containsExactly(message.autoRenewError());
        assertThat(failures.get(0))
                .isInstanceOf(AutoLockRenewFailedException.class)
                .hasCauseInstanceOf(MessageLockLostException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closingTheRenewerOrTheReceiverLetsTheLockRunOut(boolean closeRenewer) throws Exception {
        renewer.register(receiver, message);
        AutoCloseable closed = closeRenewer ? renewer : receiver;
        closed.close();
        time.advance(MINUTE);
        assertThat(bodies(poll())).containsExactly("a");
        assertThat(failures).isEmpty();
        assertThatThrownBy(() -> renewer.register(receiver, message)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aMessageWithoutALockCannotBeRegistered() {
        var peeked = receiver.peekMessages().get(0);
        receiver.completeMessage(message);
        assertThatThrownBy(() -> renewer.register(receiver, peeked)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> renewer.register(receiver, message)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aSessionReceiverWithARenewerKeepsItsSession() {
        sendInSession("s", "b");
        var holder = client.getQueueReceiver(
                "steps",
                ReceiverOptions.builder()
                        .sessionId("s")
                        .autoLockRenewer(renewer)
                        .build());
        var step = next(holder);
        time.advance(Duration.ofMinutes(9));
        holder.completeMessage(step);
        time.advance(HOUR);
        assertThatThrownBy(() -> holder.session().getState())
                .isInstanceOf(SessionLockLostException.class)
                .hasCauseInstanceOf(AutoLockRenewTimeoutException.class);
    }

    @Test
    void aThousandLocksAreKeptAtOnce() {
        send(numbers(1000));
        var keeping = receiver(ReceiverOptions.builder().autoLockRenewer(renewer));
        var messages = keeping.receiveMessages(1000, Duration.ZERO);
        time.advance(Duration.ofMinutes(5));
        messages.forEach(keeping::completeMessage);
        assertThat(remaining("orders")).isOne();
    }
}
