package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ClientOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An open transaction reserves room for its work, and gives it back however it ends. */
class TransactionRoomTest {
    private static final int BODY_BYTES = 100_000;
    private static final ServiceBusMessage LARGE = ServiceBusMessage.of(new byte[BODY_BYTES]);

    private final VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
    private final Pocketbus bus = Pocketbus.builder()
            .time(time)
            .trace(false)
            .memoryBudget(10 * BODY_BYTES)
            .build();
    private final ServiceBusClient client = bus.client();
    private long idle;

    enum Ending {
        ROLLBACK,
        TIME_OUT,
        CLIENT_CLOSED
    }

    @BeforeEach
    void createQueues() {
        bus.admin().createQueue("orders");
        bus.admin().createQueue("invoices");
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        idle = bus.memoryUsed();
    }

    @AfterEach
    void close() {
        bus.close();
    }

    @ParameterizedTest
    @EnumSource
    void sendsThatNeverCommitGiveTheirRoomBack(Ending ending) {
        ServiceBusTransaction transaction = client.beginTransaction();
        client.getQueueSender("orders").sendMessage(LARGE, transaction);
        client.getQueueSender("orders").sendMessage(LARGE, transaction);
        assertThat(bus.memoryUsed() - idle).isBetween(2L * BODY_BYTES, 3L * BODY_BYTES);

        switch (ending) {
            case ROLLBACK -> transaction.rollback();
            case TIME_OUT -> time.advance(Duration.ofMinutes(2));
            case CLIENT_CLOSED -> client.close();
        }

        assertThat(bus.memoryUsed()).isEqualTo(idle);
        assertThat(bytesIn("orders")).isZero();
        assertThat(bus.count(BrokerEvent.Kind.ROLLED_BACK)).isEqualTo(2);
    }

    @Test
    void aCommittedSendTakesTheRoomOfAnOrdinaryOneFromThenOn() {
        client.getQueueSender("invoices").sendMessage(LARGE);
        long oneMessage = bus.memoryUsed() - idle;
        ServiceBusTransaction transaction = client.beginTransaction();
        client.getQueueSender("orders").sendMessage(LARGE, transaction);

        transaction.commit();
        time.advance(Duration.ofMinutes(2));

        assertThat(bytesIn("orders")).isEqualTo(bytesIn("invoices"));
        assertThat(bus.memoryUsed() - idle).isEqualTo(2 * oneMessage);
        assertThat(bus.count(BrokerEvent.Kind.ROLLED_BACK)).isZero();
    }

    @Test
    void sessionStateHasItsRoomReservedUntilTheRollback() {
        ServiceBusSession session = client.getQueueReceiver(
                        "steps", ReceiverOptions.builder().sessionId("s").build())
                .session();
        long held = bus.memoryUsed();
        ServiceBusTransaction transaction = client.beginTransaction();

        session.setState(new byte[BODY_BYTES], transaction);
        assertThat(bus.memoryUsed()).isEqualTo(held + BODY_BYTES);

        transaction.rollback();
        assertThat(bus.memoryUsed()).isEqualTo(held);
    }

    @Test
    void sendsViaAnotherEntityCannotPassTheBudget() {
        ServiceBusClient crossing =
                bus.client(ClientOptions.builder().crossEntityTransactions(true).build());
        ServiceBusTransaction transaction = crossing.beginTransaction();
        crossing.getQueueSender("orders").sendMessage(LARGE, transaction);

        assertThrows(ServiceBusQuotaExceededException.class, () -> {
            for (int i = 0; i < 10; i++) {
                crossing.getQueueSender("invoices").sendMessage(LARGE, transaction);
            }
        });

        transaction.rollback();
        assertThat(bus.memoryUsed()).isEqualTo(idle);
        assertThat(bus.count(BrokerEvent.Kind.ROLLED_BACK)).isGreaterThan(1);
    }

    private long bytesIn(String queue) {
        return bus.admin().getQueueRuntimeProperties(queue).sizeInBytes();
    }
}
