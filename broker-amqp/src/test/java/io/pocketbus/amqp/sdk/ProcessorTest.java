package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.azure.messaging.servicebus.ServiceBusClientBuilder.ServiceBusProcessorClientBuilder;
import com.azure.messaging.servicebus.ServiceBusReceivedMessageContext;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ProcessorTest extends SdkFixture {
    private final List<String> handled = new CopyOnWriteArrayList<>();

    @Test
    void aProcessorCompletesWhatItHandlesAndDeadLettersWhatKeepsFailing() {
        given("orders", "a", "poison", "b");

        start(processing().maxConcurrentCalls(2).processMessage(context -> {
            if (context.getMessage().getBody().toString().equals("poison")) {
                throw new IllegalStateException("cannot handle it");
            }
            note(context);
        }));

        await().until(() -> stored("orders").isEmpty());
        assertThat(handled).containsExactlyInAnyOrder("a", "b");
        assertThat(admin.getQueueRuntimeProperties("orders").deadLetterMessageCount())
                .isEqualTo(1);
    }

    @Test
    void aSessionProcessorKeepsEachSessionInOrder() {
        givenInSession("x", "x1", "x2", "x3");
        givenInSession("y", "y1", "y2");

        closing(sdk.sessionProcessor()
                        .queueName("chats")
                        .maxConcurrentSessions(3)
                        .processMessage(this::note)
                        .processError(context -> {})
                        .buildProcessorClient())
                .start();

        await().until(() -> stored("chats").isEmpty());
        assertThat(handled).hasSize(5).containsSubsequence("x1", "x2", "x3").containsSubsequence("y1", "y2");
    }

    @Test
    void virtualTimeWaitsForAProcessorToWorkOffABacklog() {
        time.blockedHandlerWait(PATIENCE);
        given("orders", "first");
        start(processing().processMessage(this::note));
        await().until(() -> stored("orders").isEmpty());
        var local = bus.client().getQueueSender("orders");
        local.scheduleMessages(
                Collections.nCopies(30, io.pocketbus.ServiceBusMessage.of("later")), START.plusSeconds(10));

        time.advance(Duration.ofHours(1));

        assertThat(handled).hasSize(31);
        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void virtualTimeWaitsOnceForAMessageThatATestHolds() {
        given("orders", "a");
        receive(receiver("orders"));
        time.blockedHandlerWait(Duration.ofMillis(20)).advance(Duration.ofSeconds(1));

        // A second wait would outlast the test's time-out.
        time.blockedHandlerWait(Duration.ofDays(1)).advance(LOCK);

        assertThat(stored("orders").get(0).deliveryCount()).isEqualTo(1);
    }

    @Test
    void aLockThatEndedWithoutTheConsumerIsNotWaitedFor() {
        given("orders", "a");
        receive(receiver("orders"));

        bus.purge("orders");
        time.blockedHandlerWait(Duration.ofDays(1)).advance(Duration.ofSeconds(1));

        assertThat(time.now()).isEqualTo(START.plusSeconds(1));
    }

    private ServiceBusProcessorClientBuilder processing() {
        return sdk.processor().queueName("orders").processError(context -> {});
    }

    private void start(ServiceBusProcessorClientBuilder processor) {
        closing(processor.buildProcessorClient()).start();
    }

    private void note(ServiceBusReceivedMessageContext context) {
        handled.add(context.getMessage().getBody().toString());
    }
}
