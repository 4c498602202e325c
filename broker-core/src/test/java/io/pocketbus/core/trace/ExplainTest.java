package io.pocketbus.core.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.HeldMessage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each way for a message to go missing, and how it is explained. */
class ExplainTest extends TracedNamespace {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void aWholeLifeIsToldInOrderWithTimes() {
        queue("q", o -> o);
        send("q", message());
        var receiver = receiver("q");
        receiver.abandonMessage(poll(receiver).get(0));
        time.advance(Duration.ofSeconds(5));
        receiver.completeMessage(poll(receiver).get(0));

        assertThat(story()).isEqualTo("""
                Message 'm':
                  2030-01-01T00:00:00Z  accepted by 'q' as number 1
                  2030-01-01T00:00:00Z  locked by a receiver of 'q' (delivery 1)
                  2030-01-01T00:00:00Z  abandoned in 'q' (delivery 1)
                  2030-01-01T00:00:05Z  locked by a receiver of 'q' (delivery 2)
                  2030-01-01T00:00:05Z  completed in 'q'
                Now: no entity holds a copy.""");
    }

    @Test
    void aDuplicate() {
        queue("q", o -> o.requiresDuplicateDetection(true));
        send("q", message());
        send("q", message());

        assertThat(story()).contains("dropped as a duplicate: 'q' had seen its id within PT10M");
    }

    @Test
    void aTimeToLiveThatWasCutAndThenRanOutUnnoticed() {
        queue("q", o -> o.defaultMessageTimeToLive(MINUTE));
        send("q", message().timeToLive(Duration.ofDays(7)));
        time.advance(MINUTE);

        assertThat(story()).contains("cut from PT168H to PT1M, the ceiling of 'q'", "awaiting the receive");
        poll(receiver("q"));
        assertThat(story()).contains("expired in 'q' and was dropped", "no entity holds a copy");
    }

    @Test
    void anExpiredDeadLetter() {
        queue("q", o -> o.deadLetteringOnMessageExpiration(true));
        send("q", message().timeToLive(MINUTE));
        time.advance(MINUTE);
        poll(receiver("q"));

        assertThat(story()).contains("dead-lettered to 'q/$DeadLetterQueue': TTLExpiredException");
    }

    @Test
    void aMessageThatExpiredWithItsSession() {
        queue("q", o -> o.requiresSession(true));
        send("q", message().messageId("other").sessionId("s").timeToLive(MINUTE));
        send("q", message().sessionId("s"));
        time.advance(MINUTE);
        bus.client()
                .getQueueReceiver("q", ReceiverOptions.builder().sessionId("s").build());

        assertThat(story()).contains("as another message of its session expired");
    }

    @Test
    void aReceiverThatWasClosedBeforeItSettled() {
        queue("q", o -> o.maxDeliveryCount(1));
        send("q", message());
        try (var receiver = receiver("q")) {
            poll(receiver);
        }
        assertThat(story()).contains("locked until 2030-01-01T00:01:00Z");
        time.advance(Duration.ofHours(1));

        assertThat(story())
                .contains("2030-01-01T00:01:00Z  lock expired in 'q' (delivery 1): its receiver had been closed")
                .contains("MaxDeliveryCountExceeded", "Dialect.OBSERVED words the reason as", "after 1 delivery");
    }

    @Test
    void aLockThatAnUpdateTookAway() {
        queue("q", o -> o);
        send("q", message());
        poll(receiver("q"));
        bus.admin().updateQueue("q", options -> options.maxDeliveryCount(3));

        assertThat(story()).contains("without counting a delivery: the entity's settings were changed");
    }

    @Test
    void aMessageLostInAPrefetchBuffer() {
        queue("q", o -> o);
        send("q", message().messageId("first"));
        send("q", message());
        var options = ReceiverOptions.builder()
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .prefetchCount(5);
        try (var receiver = bus.client().getQueueReceiver("q", options.build())) {
            receiver.receiveMessages(1, Duration.ZERO);
        }

        assertThat(story()).contains("received and deleted from 'q'", "no entity holds a copy");
    }

    @Test
    void aDeferredMessageWhoseNumberWasForgotten() {
        queue("q", o -> o);
        send("q", message());
        var receiver = receiver("q");
        receiver.deferMessage(poll(receiver).get(0));

        assertThat(story()).contains("is number 1 in 'q', deferred, so only receiveDeferredMessages reaches it");
    }

    @Test
    void aDeadLetterOfTheApplicationThatIsResubmitted() {
        queue("q", o -> o);
        send("q", message());
        var receiver = receiver("q");
        receiver.deadLetterMessage(poll(receiver).get(0), "Malformed", "no total");
        bus.resubmitDeadLetters("q");

        assertThat(story()).contains("Malformed: no total", "resubmitted to 'q' as number 2");
    }

    @Test
    void propertiesThatGrewTooLarge() {
        queue("q", o -> o);
        send("q", message());
        var receiver = receiver("q");
        receiver.abandonMessage(poll(receiver).get(0), Map.of("trace", "x".repeat(40_000)));

        assertThat(story()).contains("HeaderSizeExceeded");
    }

    @Test
    void aScheduledMessageThatWaitsAndIsCancelled() {
        queue("q", o -> o);
        var sender = bus.client().getQueueSender("q");
        var numbers =
                sender.scheduleMessages(List.of(message().build()), time.now().plus(MINUTE));

        assertThat(story()).contains("Now: 'm' is number 1 in 'q', scheduled for 2030-01-01T00:01:00Z");
        sender.cancelScheduledMessages(numbers);
        assertThat(story()).contains("cancelled in 'q' before its scheduled time");
    }

    @Test
    void aSessionThatNobodyAccepts() {
        queue("q", o -> o.requiresSession(true));
        send("q", message().sessionId("s"));

        assertThat(story()).contains("available (session 's')");
    }

    @Test
    void aMissingSessionIdInBothDialects() {
        queue("q", o -> o.requiresSession(true));
        send("q", message());
        assertThat(story()).contains("Session ID is null", "Dialect.OBSERVED would have refused the send");

        rebuild(b -> b.dialect(Dialect.OBSERVED));
        queue("q", o -> o.requiresSession(true));
        assertThatThrownBy(() -> send("q", message())).isInstanceOf(ServiceBusException.class);
        assertThat(story()).contains("refused by 'q'", "Dialect.DOCUMENTED would have accepted the message");
    }

    @Test
    void rulesThatMatchedAndTheValuesThatTheOthersSaw() {
        bus.admin().createTopic("t");
        bus.admin().createSubscription("t", "all");
        subscription("large", new SqlRuleFilter("total > 100 AND region = 'eu'"));
        subscription(
                "refunds", CorrelationRuleFilter.builder().subject("Refund").build());
        send("t", message().subject("refund").applicationProperty("total", 70));

        assertThat(story())
                .contains("copied to 't/Subscriptions/all': rule '$Default' matched")
                .containsPattern("filtered out of 't/Subscriptions/large': rule 'only' .*total > 100.*70")
                .containsPattern("filtered out of 't/Subscriptions/refunds': .*Refund.*refund");
        assertThat(bus.explain("m").copies())
                .extracting(HeldMessage::entityPath)
                .containsExactly("t/Subscriptions/all");
    }

    @Test
    void onlyTheFirstTwentyRulesOfASubscriptionAreSpeltOut() {
        bus.admin().createTopic("t");
        subscription("picky", new SqlRuleFilter("a = 0"));
        for (int i = 1; i < 23; i++) {
            bus.admin().createRule("t", "picky", "r" + i, new SqlRuleFilter("a = " + i));
        }
        send("t", message());

        assertThat(story()).contains("and 3 more rules");
    }

    @Test
    void aTopicWithoutASubscription() {
        bus.admin().createTopic("t");
        send("t", message());

        assertThat(story()).contains("no subscription of 't' took it");
    }

    @Test
    void aFilterThatFailed() {
        bus.admin().createTopic("t");
        subscription("large", new SqlRuleFilter("total > 100"));
        send("t", message().applicationProperty("total", "170"));

        assertThat(story())
                .contains(
                        "cannot be applied",
                        "the copy is dropped",
                        "Dialect.OBSERVED would have dead-lettered the copy");
    }

    @Test
    void aForwardThatFailedLeavesItAtTheSource() {
        queue("to", o -> o.status(EntityStatus.SEND_DISABLED));
        queue("via", o -> o.forwardTo("to"));
        queue("from", o -> o.forwardTo("via"));
        send("from", message());

        assertThat(story())
                .contains("forwarded from 'from' to 'via'", "dead-lettered to 'via/$Transfer/$DeadLetterQueue'")
                .contains("Dialect.OBSERVED would have put it in the ordinary dead-letter queue");
    }

    @Test
    void aForwardingCycle() {
        queue("q", o -> o);
        bus.admin()
                .updateQueue(
                        "q",
                        bus.admin().getQueue("q").options().toBuilder()
                                .forwardTo("q")
                                .build());
        send("q", message());

        assertThat(story()).contains("MaxTransferHopCountExceeded");
    }

    @Test
    void aTransactionThatWasNotCommitted() {
        queue("q", o -> o);
        var client = bus.client();
        try (var transaction = client.beginTransaction()) {
            client.getQueueSender("q").sendMessage(message().build(), transaction);
        }

        assertThat(story()).contains("never reached 'q': its transaction did not commit");
    }

    @Test
    void anEntityThatWasDeletedAsIdle() {
        queue("q", o -> o.autoDeleteOnIdle(Duration.ofMinutes(5)));
        send("q", message());
        time.advance(Duration.ofMinutes(5));

        assertThat(story()).contains("removed from 'q': its entity was deleted");
    }

    private void subscription(String name, RuleFilter filter) {
        bus.admin().createSubscription("t", name);
        bus.admin().deleteRule("t", name, "$Default");
        bus.admin().createRule("t", name, "only", filter);
    }
}
