package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusReceivedMessage;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosingInTimeTest extends ProcessorFixture {
    private final Semaphore gate = new Semaphore(0);

    @Test
    void aHandlerThatEndsInTimeIsWaitedFor() {
        send("a");
        start(options().onMessage(context -> gate.acquire()));
        eventually(gate::hasQueuedThreads);
        var closing = block(() -> client.close(HOUR));
        gate.release();

        assertThat(closing.result().join()).isTrue();
        assertThat(remaining("orders")).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLateHandlerIsInterruptedAndItsMessageComesBackEvenIfItReturns(boolean closeClient) {
        send("a");
        var processor = start(options().onMessage(context -> {
            try {
                gate.acquire();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
        eventually(gate::hasQueuedThreads);

        assertThat(closeClient ? client.close(Duration.ZERO) : processor.close(Duration.ZERO))
                .isFalse();
        letProcessorsWork();
        assertThat(poll()).extracting(ServiceBusReceivedMessage::deliveryCount).containsExactly(0);
    }

    @Test
    void aHandlerThatIgnoresTheInterruptHoldsUpNeitherALaterCloseNorTheJvm() {
        send("a");
        var processor = start(options().identifier("stubborn").onMessage(context -> gate.acquireUninterruptibly()));
        eventually(gate::hasQueuedThreads);

        assertThat(client.close(Duration.ofMillis(1))).isFalse();
        processor.close();
        client.close();
        eventually(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().endsWith("stubborn")));
        gate.release();
        letProcessorsWork();
        assertThat(bodies(poll())).containsExactly("a");
    }
}
