package io.pocketbus.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

/** As the live service is seen to, the {@code OBSERVED} dialect keeps the locks of a client that vanishes. */
class LostSocketTest extends RawFixture {
    LostSocketTest() {
        super(Pocketbus.builder().dialect(Dialect.OBSERVED));
    }

    @Test
    void aLockRunsOutAndCounts() throws IOException {
        receiveAndVanish();

        assertThat(receiver.receiveMessages(1, Duration.ZERO)).isEmpty();
        time.advance(Duration.ofMinutes(1));
        assertThat(receiver.receiveMessages(1, Duration.ZERO).get(0).deliveryCount())
                .isEqualTo(1);
    }

    @Test
    void aMessageIsSettledFromANewConnection() throws IOException {
        UUID[] tokens = {receiveAndVanish()};

        var reply = peer().manage(
                        "orders",
                        "update-disposition",
                        Map.of("lock-tokens", tokens, "disposition-status", "completed"));

        assertThat(reply.status()).isEqualTo(200);
        assertThat(activeCount()).isZero();
    }

    /** Returns once the endpoint has dealt with the loss: its one thread has closed the socket, and served another. */
    private UUID receiveAndVanish() throws IOException {
        given(1, 1);
        RawPeer peer = peer();
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.UNSETTLED), 1, false);
        var annotations = (DeliveryAnnotations) peer.expectMessage().get(1);
        peer.hangUp();
        peer.expectEnd();
        assertThat(peer().manage("orders", "peek-message", Map.of("from-sequence-number", 0L, "message-count", 1))
                        .status())
                .isEqualTo(200);
        return (UUID) annotations.getValue().get(Symbol.valueOf("x-opt-lock-token"));
    }
}
