package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Dialect;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case in which the two dialects differ, on both sides. */
class DialectTest extends FeatureBehaviour {
    @Test
    @Proves("SES-1")
    void documentedDeadLettersAMessageWithoutASessionId() {
        needs(Dialect.DOCUMENTED);
        Entity steps = withSessions(Kind.QUEUE);

        steps.sender()
                .sendMessages(List.of(
                        message("with").sessionId("s").build(),
                        message("without").build()));

        expect(steps.deadLetterReceiver(), "without");
        expect(steps.sessionReceiver("s"), "with");
    }

    @Test
    @Proves({"SES-1", "SND-5"})
    void observedRefusesAMessageWithoutASessionIdAndItsWholeBatch() {
        needs(Dialect.OBSERVED);
        Entity steps = withSessions(Kind.QUEUE);

        assertNotAllowed(() -> steps.send("without"));
        assertNotAllowed(() -> schedule(steps, message("without"), now().plus(SHORT)));
        assertNotAllowed(() -> steps.sender()
                .sendMessages(List.of(
                        message("with").sessionId("s").build(),
                        message("without").build())));

        assertThat(steps.counts().total()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"DOCUMENTED, 0, 1", "OBSERVED, 1, 0"})
    @Proves({"FWD-7", "ADM-1", "ADM-3"})
    void aFailedForwardIsCountedInOneSubQueue(Dialect dialect, long deadLetter, long transferDeadLetter) {
        needs(dialect);
        Entity target = queue("target", o -> o.status(EntityStatus.DISABLED));
        Entity source = queue("source", o -> o.forwardTo(target.name()));

        source.send("a");

        eventually(() ->
                assertThat(source.counts()).isEqualTo(new Entity.Counts(0, deadLetter, 0, transferDeadLetter, 1)));
    }

    @ParameterizedTest
    @CsvSource({"DOCUMENTED, Session ID is null", "OBSERVED, Session id is null."})
    @Proves({"DLQ-10", "SES-2"})
    void theReasonForAMissingSessionId(Dialect dialect, String reason) {
        needs(dialect);
        Entity audit = withSessions(Kind.SUBSCRIPTION);

        audit.send("a");

        assertDeadLetter(
                audit.deadLetterReceiver(),
                reason,
                "Session enabled entity doesn't allow a message whose session identifier is null.");
    }

    @ParameterizedTest
    @CsvSource({"DOCUMENTED, MaxTransferHopCountExceeded", "OBSERVED, Maximum transfer hop count is exceeded."})
    @Proves("DLQ-11")
    void theReasonForTooManyHops(Dialect dialect, String reason) {
        needs(dialect);
        Entity loop = queue("loop");
        loop.update(o -> o.forwardTo(loop.name()));

        loop.send("a");

        assertDeadLetter(
                failedForwards(loop, dialect),
                reason,
                "The maximum number of allowed hops when forwarding between queues exceeded the limit. This value is set to 4.");
    }

    @ParameterizedTest
    @CsvSource({
        "DOCUMENTED, Message couldn't be consumed after maximum delivery attempts.",
        "OBSERVED, Message could not be consumed after 2 delivery attempts."
    })
    @Proves("DLQ-8")
    void theDescriptionOfTooManyDeliveries(Dialect dialect, String description) {
        needs(dialect);
        Entity orders = queue("orders", o -> o.maxDeliveryCount(2));
        orders.send("a");
        var receiver = orders.receiver();

        receiver.abandonMessage(expect(receiver, "a"));
        receiver.abandonMessage(expect(receiver, "a"));

        assertDeadLetter(orders.deadLetterReceiver(), "MaxDeliveryCountExceeded", description);
    }

    @ParameterizedTest
    @CsvSource({
        "DOCUMENTED, The message expired and was dead-lettered.",
        "OBSERVED, The message expired and was dead lettered."
    })
    @Proves("DLQ-9")
    void theDescriptionOfExpiry(Dialect dialect, String description) {
        needs(dialect);
        Entity orders = queue("orders", o -> o.deadLetteringOnMessageExpiration(true));
        orders.send(message("a").timeToLive(SHORT));

        pass(SHORT);
        expectNothing(orders.receiver());

        assertDeadLetter(orders.deadLetterReceiver(), "TTLExpiredException", description);
    }

    @ParameterizedTest
    @CsvSource({
        "DOCUMENTED, The size quota for this stream exceeded the limit.",
        "OBSERVED, The size quota for this stream has been exceeded."
    })
    @Proves("DLQ-12")
    void theDescriptionOfPropertiesThatARuleActionMadeTooLarge(Dialect dialect, String description) {
        needs(dialect);
        Entity audit = subscription(topic("events"), "audit");
        admin().updateRule(
                        audit.name(),
                        "audit",
                        "$Default",
                        new TrueRuleFilter(),
                        new SqlRuleAction("SET b = a; SET c = a"));

        audit.send(message("a").applicationProperty("a", "x".repeat(30 * KB)));

        assertDeadLetter(audit.deadLetterReceiver(), "HeaderSizeExceeded", description);
        expectCounts(audit, 0, 1);
    }

    @ParameterizedTest
    @CsvSource({"DOCUMENTED, false", "OBSERVED, true"})
    @Proves("RUL-10")
    void deadLetteringOnFilterExceptionsWhenItIsNotSet(Dialect dialect, boolean on) {
        needs(dialect);
        Entity audit = filtered(topic("events"), "audit", new SqlRuleFilter("1 / zero = 1"));

        audit.send(message("a").applicationProperty("zero", 0));

        expectCounts(audit, 0, on ? 1 : 0);
        assertThat(admin().getSubscription(audit.name(), "audit").options().deadLetteringOnFilterEvaluationExceptions())
                .isEqualTo(on);
    }

    private void assertDeadLetter(ServiceBusReceiver receiver, String reason, String description) {
        var dead = expect(receiver, "a");
        assertThat(dead.deadLetterReason()).isEqualTo(reason);
        assertThat(dead.deadLetterErrorDescription()).isEqualTo(description);
    }

    @Test
    @Proves("FWD-4")
    void observedLetsAnEntityWithSessionsForward() {
        needs(Dialect.OBSERVED);
        Entity target = withSessions(Kind.QUEUE);
        Entity source = queue("source", o -> o.requiresSession(true).forwardTo(target.name()));

        sendInSession(source, "s", "a", "b");

        expectAll(target.sessionReceiver("s"), "a", "b");
        expectCounts(source, 0, 0);
    }

    @Test
    @Proves({"PEEK-7", "ENT-1"})
    void observedLetsAReceiverOnATopicPeekAtItsScheduledMessagesButNotReceive() {
        needs(Dialect.OBSERVED);
        Entity topic = entity(topic("events"), null);
        schedule(topic, message("later"), now().plus(Duration.ofHours(1)));

        assertThat(bodies(topic.receiver().peekMessages(10))).containsExactly("later");
        assertThrows(MessagingEntityNotFoundException.class, () -> tryToReceive(topic.receiver()));
    }

    @Test
    @Proves("PEEK-7")
    void documentedRefusesAPeekAtATopic() {
        needs(Dialect.DOCUMENTED);
        Entity topic = entity(topic("events"), null);

        assertNotAllowed(() -> topic.receiver().peekMessages(10));
    }

    @ParameterizedTest
    @CsvSource({"DOCUMENTED, OrderEvents", "OBSERVED, orderevents"})
    @Proves("ENT-19")
    void theNamesOfQueuesAndTopicsAreListedAsCreatedOrInLowerCase(Dialect dialect, String listed) {
        needs(dialect);
        queue("OrderEvents-1");
        topic("OrderEvents-2");

        assertThat(admin().listQueues()).anyMatch(queue -> queue.name().endsWith(listed + "-1"));
        assertThat(admin().listTopics()).anyMatch(topic -> topic.name().endsWith(listed + "-2"));
    }
}
