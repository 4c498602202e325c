package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusProcessor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Closing a namespace lets go of its processors and its lock. */
class ClosedNamespaceTest extends OrdersFixture {
    @Test
    void itsProcessorsHaveStopped() {
        ServiceBusProcessor processor = client.getQueueProcessor(
                "orders",
                ProcessorOptions.builder()
                        .onMessage(context -> {})
                        .onError(context -> {})
                        .build());
        processor.start();

        bus.close();

        assertThat(processor.isRunning()).isFalse();
    }

    @Test
    void everyThreadIsRefusedAndNoneIsKeptWaiting() {
        bus.close();
        assertThatIllegalStateException().isThrownBy(() -> send("a"));

        assertThat(CompletableFuture.runAsync(() -> send("b")))
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableThat()
                .withCauseInstanceOf(IllegalStateException.class);
    }
}
