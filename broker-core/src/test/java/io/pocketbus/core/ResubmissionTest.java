package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResubmissionTest {
    private final Pocketbus bus = Pocketbus.create();

    @BeforeEach
    void createQueue() {
        bus.admin()
                .createQueue(
                        "q",
                        QueueOptions.builder().requiresDuplicateDetection(true).build());
    }

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    @Proves("DLQ-14")
    void aDeadLetterComesBackAsANewMessageDespiteDuplicateDetection() {
        deadLetter("q", "q", "a");

        assertThat(bus.resubmitDeadLetters("q")).isOne();

        HeldMessage held = bus.inspect("q").get(0);
        assertThat(held.sequenceNumber()).isEqualTo(2);
        assertThat(held.message().messageId()).isEqualTo("a");
        assertThat(held.message().applicationProperties()).isEmpty();
        assertThat(bus.inspect("q/$deadletterqueue")).isEmpty();
    }

    @Test
    void aSubscriptionsDeadLetterDoesNotReachItsSiblingsAgain() {
        bus.admin().createTopic("t");
        bus.admin().createSubscription("t", "failing");
        bus.admin().createSubscription("t", "other");
        deadLetter("t", "t/subscriptions/failing", "a");

        bus.resubmitDeadLetters("t/subscriptions/failing");

        assertThat(bus.inspect("t/subscriptions/failing")).hasSize(1);
        assertThat(bus.inspect("t/subscriptions/other")).hasSize(1);
    }

    @Test
    void onlyChosenAndUnlockedOnesMove() {
        deadLetter("q", "q", "locked");
        deadLetter("q", "q", "unwanted");
        deadLetter("q", "q", "wanted");
        bus.client().getQueueReceiver("q/$deadletterqueue").receiveMessages(1, Duration.ZERO);

        assertThat(bus.resubmitDeadLetters("q", m -> !m.messageId().equals("unwanted")))
                .isOne();
        assertThat(bus.inspect("q"))
                .extracting(held -> held.message().messageId())
                .containsExactly("wanted");
    }

    @Test
    void oneThatAnotherCallerMovedMeanwhileIsNotDoubled() {
        deadLetter("q", "q", "a");

        assertThat(bus.resubmitDeadLetters("q", m -> bus.resubmitDeadLetters("q") == 1))
                .isZero();
        assertThat(bus.inspect("q")).hasSize(1);
    }

    @Test
    void aFailingChoiceMovesNothing() {
        deadLetter("q", "q", "1");
        deadLetter("q", "q", "x");

        assertThatThrownBy(() -> bus.resubmitDeadLetters("q", m -> Integer.parseInt(m.messageId()) > 0))
                .isInstanceOf(NumberFormatException.class);
        assertThat(bus.inspect("q/$deadletterqueue")).hasSize(2);
    }

    @Test
    @Proves("TXN-8")
    void aFailedSendViaTransferGoesWhereItWasSent() {
        bus.admin()
                .createQueue(
                        "to",
                        QueueOptions.builder()
                                .status(EntityStatus.SEND_DISABLED)
                                .build());
        var client =
                bus.client(ClientOptions.builder().crossEntityTransactions(true).build());
        client.getQueueReceiver("q").receiveMessages(1, Duration.ZERO);
        try (var transaction = client.beginTransaction()) {
            client.getQueueSender("to").sendMessage(ServiceBusMessage.of("a"), transaction);
            transaction.commit();
        }
        bus.admin().updateQueue("to", QueueOptions.defaults());

        assertThat(bus.resubmitDeadLetters("q/$Transfer/$DeadLetterQueue")).isOne();
        assertThat(bus.inspect("to")).hasSize(1);
        assertThat(bus.inspect("q")).isEmpty();
    }

    private void deadLetter(String sendTo, String receiveFrom, String id) {
        bus.client()
                .getQueueSender(sendTo)
                .sendMessage(ServiceBusMessage.builder().messageId(id).build());
        ServiceBusReceiver receiver = bus.client().getQueueReceiver(receiveFrom);
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0), "Broken", "on purpose");
    }
}
