package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ClientOptions;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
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

    @Test
    @Proves("DLQ-14")
    void anEditRepairsTheMessageInTheSameMove() {
        deadLetter("q", "q", "a");

        long moved = bus.resubmitDeadLetters(
                "q", m -> true, m -> m.toBuilder().body("fixed").build());

        assertThat(moved).isOne();
        assertThat(bus.inspect("q")).singleElement().satisfies(held -> {
            assertThat(held.message().bodyAsString()).isEqualTo("fixed");
            assertThat(held.message().messageId()).isEqualTo("a");
            assertThat(held.message().applicationProperties()).isEmpty();
        });
    }

    @Test
    void ifOneEditIsRefusedNothingMoves() {
        deadLetter("q", "q", "a");
        deadLetter("q", "q", "b");

        assertThatThrownBy(() -> bus.resubmitDeadLetters(
                        "q",
                        m -> true,
                        m -> m.toBuilder()
                                .body(new byte[m.messageId().equals("b") ? 300_000 : 1])
                                .build()))
                .isInstanceOf(MessageSizeExceededException.class);
        assertThat(bus.inspect("q/$deadletterqueue")).hasSize(2);
    }

    @Test
    @Proves("DLQ-14")
    void theRuleThatFailedOnADeadLetterIsRunAgain() {
        String audit = failOnAFilter();

        assertThat(bus.resubmitDeadLetters(audit)).as("it fails again").isZero();
        assertThat(bus.resubmitDeadLetters(audit, m -> true, m -> withTotal(m, 5)))
                .as("it does not match")
                .isZero();
        assertThat(bus.inspect(audit + "/$deadletterqueue"))
                .singleElement()
                .matches(held ->
                        held.message().applicationProperties().get("total").equals("many"));
        assertThat(bus.resubmitDeadLetters(audit, m -> true, m -> withTotal(m, 500)))
                .isOne();
        assertThat(bus.inspect(audit)).hasSize(1);
    }

    @Test
    void aRuleThatReplacedTheFailedOneIsRunInItsPlace() {
        String audit = failOnAFilter();
        bus.admin().deleteRule("t", "audit", "large");
        assertThat(bus.resubmitDeadLetters(audit)).isZero();

        bus.admin()
                .createRule(
                        "t", "audit", "wordy", new SqlRuleFilter("total = 'many'"), new SqlRuleAction("SET seen = 1"));

        assertThat(bus.resubmitDeadLetters(audit)).isOne();
        assertThat(bus.inspect(audit).get(0).message().applicationProperties()).containsKey("seen");
    }

    @Test
    void oneWithoutASessionIdIsNotCountedUntilAnEditGivesItOne() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        bus.client().getQueueSender("steps").sendMessage(ServiceBusMessage.of("a"));

        assertThat(bus.resubmitDeadLetters("steps")).isZero();
        assertThat(bus.resubmitDeadLetters(
                        "steps", m -> true, m -> m.toBuilder().sessionId("s").build()))
                .isOne();
        assertThat(bus.inspect("steps")).hasSize(1);
    }

    @Test
    void aFailedForwardStaysWhileItsDestinationRefusesIt() {
        bus.admin().createQueue("source", QueueOptions.builder().forwardTo("q").build());
        bus.admin().updateQueue("q", o -> o.status(EntityStatus.DISABLED));
        bus.client().getQueueSender("source").sendMessage(ServiceBusMessage.of("a"));

        assertThat(bus.resubmitDeadLetters("source/$Transfer/$DeadLetterQueue")).isZero();
        bus.admin().updateQueue("q", o -> o.status(EntityStatus.ACTIVE));
        assertThat(bus.resubmitDeadLetters("source/$Transfer/$DeadLetterQueue")).isOne();
        assertThat(bus.inspect("q")).hasSize(1);
    }

    /** Returns the path of a subscription with one dead letter, on which its only rule failed. */
    private String failOnAFilter() {
        bus.admin().createTopic("t");
        SubscriptionOptions keeping = SubscriptionOptions.builder()
                .deadLetteringOnFilterEvaluationExceptions(true)
                .build();
        bus.admin().createSubscription("t", "audit", keeping, "large", new SqlRuleFilter("total > 100"), null);
        bus.client().getTopicSender("t").sendMessage(withTotal(ServiceBusMessage.of("a"), "many"));
        return "t/subscriptions/audit";
    }

    private static ServiceBusMessage withTotal(ServiceBusMessage message, Object total) {
        return message.toBuilder().applicationProperty("total", total).build();
    }

    private void deadLetter(String sendTo, String receiveFrom, String id) {
        bus.client()
                .getQueueSender(sendTo)
                .sendMessage(ServiceBusMessage.builder().messageId(id).build());
        ServiceBusReceiver receiver = bus.client().getQueueReceiver(receiveFrom);
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0), "Broken", "on purpose");
    }
}
