package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.faults.Effect;
import io.pocketbus.core.faults.FaultInjector;
import io.pocketbus.core.hooks.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchDeletionTest extends OrdersFixture {
    @Test
    @Proves("RCV-8")
    void itTakesTheOldestAvailableMessagesUpToACountAndATime() {
        send("locked", "deferred", "a", "b");
        next(receiver);
        receiver.deferMessage(next(receiver));
        Instant cutOff = time.now();
        time.advance(Duration.ofSeconds(1));
        send("later");

        assertThat(receiver.deleteMessages(1, cutOff)).isOne();
        assertThat(bodies()).containsExactly("locked", "deferred", "b", "later");
        assertThat(receiver.deleteMessages(10, cutOff)).isOne();
        assertThat(bodies()).containsExactly("locked", "deferred", "later");
    }

    @Test
    @Proves("RCV-8")
    void oneCallDeletesAtMost500AndAPurgeGoesOnUntilNoneIsLeft() {
        sender.sendMessages(Collections.nCopies(1_700, ServiceBusMessage.of("a")));

        assertThat(receiver.deleteMessages(4_000)).isEqualTo(500);
        assertThat(receiver.purgeMessages()).isEqualTo(1_200);
        assertThat(bodies()).isEmpty();
    }

    @Test
    @Proves("RCV-8")
    void itServesADeadLetterQueueAndOneSession() {
        send("a");
        receiver.deadLetterMessage(next(receiver));
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        for (String session : List.of("mine", "other")) {
            client.getQueueSender("steps")
                    .sendMessage(ServiceBusMessage.builder().sessionId(session).build());
        }

        assertThat(client.getQueueReceiver("orders/$DeadLetterQueue").purgeMessages())
                .isOne();
        assertThat(client.getQueueReceiver(
                                "steps",
                                ReceiverOptions.builder().sessionId("mine").build())
                        .purgeMessages())
                .isOne();
        assertThat(bus.inspect("steps")).hasSize(1);
    }

    @Test
    @Proves("RCV-8")
    void aPartitionedEntityRefusesIt() {
        bus.admin()
                .createQueue(
                        "spread",
                        QueueOptions.builder().enablePartitioning(true).build());

        assertThatThrownBy(() -> client.getQueueReceiver("spread").deleteMessages(1))
                .hasMessageContaining("partitioned");
    }

    private List<String> bodies() {
        return bus.inspect("orders").stream()
                .map(held -> held.message().bodyAsString())
                .toList();
    }

    @Test
    void aFaultThatIsPlannedForAReceiveStrikesIt() {
        send("a");
        FaultInjector.of(Adapters.hooks(bus)).plan(null, Call.Kind.RECEIVE, Effect.SERVER_BUSY, 1);

        assertThatThrownBy(() -> receiver.deleteMessages(1)).isInstanceOf(ServiceBusServerBusyException.class);
        assertThat(receiver.deleteMessages(1)).isOne();
    }
}
