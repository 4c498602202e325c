package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.administration.models.CorrelationRuleFilter;
import com.azure.messaging.servicebus.administration.models.CreateRuleOptions;
import com.azure.messaging.servicebus.administration.models.FalseRuleFilter;
import com.azure.messaging.servicebus.administration.models.RuleProperties;
import com.azure.messaging.servicebus.administration.models.SqlRuleAction;
import com.azure.messaging.servicebus.administration.models.SqlRuleFilter;
import com.azure.messaging.servicebus.administration.models.TrueRuleFilter;
import com.azure.messaging.servicebus.models.AbandonOptions;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import com.azure.messaging.servicebus.models.ServiceBusMessageState;
import com.azure.messaging.servicebus.models.ServiceBusReceiveMode;
import com.azure.messaging.servicebus.models.SubQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManagementTest extends SdkFixture {
    private static final OffsetDateTime LATER = START.plusSeconds(3600).atOffset(ZoneOffset.UTC);

    @Test
    void peekingPagesThroughTheQueueWithoutLocking() {
        given("orders", "a", "b", "c");
        var receiver = receiver("orders");

        assertThat(bodies(receiver.peekMessages(2))).containsExactly("a", "b");
        assertThat(bodies(receiver.peekMessages(2))).containsExactly("c");
        assertThat(receiver.peekMessages(2)).isEmpty();
        assertThat(receive(receiver).getDeliveryCount()).isZero();
    }

    @Test
    void renewingRestartsTheLock() {
        given("orders", "a");
        var receiver = receiver("orders");
        var message = receive(receiver);

        time.advance(LOCK.minusSeconds(1));
        OffsetDateTime until = receiver.renewMessageLock(message);
        time.advance(LOCK.minusSeconds(1));
        receiver.complete(message);

        assertThat(until.toInstant()).isCloseTo(Instant.now().plus(LOCK), within(20, ChronoUnit.SECONDS));
        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void scheduledMessagesAppearOnTimeUnlessCancelled() {
        var sender = sender("orders");
        var receiver = receiver("orders");
        List<Long> numbers = new ArrayList<>();
        sender.scheduleMessages(List.of(new ServiceBusMessage("a"), new ServiceBusMessage("b")), LATER)
                .forEach(numbers::add);
        sender.sendMessage(new ServiceBusMessage("c").setScheduledEnqueueTime(LATER));

        sender.cancelScheduledMessage(numbers.get(0));

        var peeked = receiver.peekMessage();
        assertThat(peeked.getState()).isEqualTo(ServiceBusMessageState.SCHEDULED);
        assertThat(peeked.getSequenceNumber()).isEqualTo(numbers.get(1));
        assertThat(peeked.getScheduledEnqueueTime()).isEqualTo(LATER);
        time.advance(Duration.ofHours(1));
        assertThat(bodies(receive(receiver, 2))).containsExactly("b", "c");
    }

    @Test
    void aDeferredMessageIsSettledInEachWayThroughTheManagementNode() {
        given("orders", "a");
        var receiver = receiver("orders");
        receiver.defer(receive(receiver));
        assertThat(receiver.peekMessage().getState()).isEqualTo(ServiceBusMessageState.DEFERRED);

        receiver.abandon(
                receiver.receiveDeferredMessage(1), new AbandonOptions().setPropertiesToModify(Map.of("step", 1)));
        receiver.defer(receiver.receiveDeferredMessage(1));
        receiver.deadLetter(receiver.receiveDeferredMessage(1), new DeadLetterOptions().setDeadLetterReason("Stuck"));

        var deadLetters =
                closing(receiving("orders").subQueue(SubQueue.DEAD_LETTER_QUEUE).buildClient());
        var dead = deadLetters.peekMessage();
        assertThat(dead.getDeadLetterReason()).isEqualTo("Stuck");
        assertThat(dead.getApplicationProperties()).containsEntry("step", 1);
    }

    @Test
    void deferredMessagesAreCompletedOrReceivedAndDeleted() {
        given("orders", "a", "b");
        var receiver = receiver("orders");
        receive(receiver, 2).forEach(receiver::defer);
        var deleting = closing(receiving("orders")
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .buildClient());

        receiver.complete(receiver.receiveDeferredMessage(1));

        assertThat(deleting.receiveDeferredMessage(2).getBody()).hasToString("b");
        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void aLockOutlivesItsLink() {
        given("orders", "a");
        var second = receiver("orders");
        var first = receiver("orders");
        var message = receive(first);
        first.close();

        second.renewMessageLock(message);
        second.complete(message);

        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void theRuleManagerAddsListsAndRemovesRules() {
        admin.createTopic("events");
        admin.createSubscription("events", "audit");
        admin.createRule("events", "audit", "never", new io.pocketbus.admin.FalseRuleFilter());
        var rules = closing(
                sdk.ruleManager().topicName("events").subscriptionName("audit").buildClient());
        var correlation = new CorrelationRuleFilter().setLabel("order");
        correlation.getProperties().put("region", "eu");

        rules.createRule(
                "big",
                new CreateRuleOptions(new SqlRuleFilter("total > 100")).setAction(new SqlRuleAction("SET big = TRUE")));
        rules.createRule("eu", new CreateRuleOptions(correlation));

        Map<String, RuleProperties> listed = new HashMap<>();
        rules.listRules().forEach(rule -> listed.put(rule.getName(), rule));
        assertThat(listed).containsOnlyKeys("$Default", "never", "big", "eu");
        assertThat(listed.get("$Default").getFilter()).isInstanceOf(TrueRuleFilter.class);
        assertThat(listed.get("never").getFilter()).isInstanceOf(FalseRuleFilter.class);
        assertThat(((SqlRuleFilter) listed.get("big").getFilter()).getSqlExpression())
                .isEqualTo("total > 100");
        assertThat(((SqlRuleAction) listed.get("big").getAction()).getSqlExpression())
                .isEqualTo("SET big = TRUE");
        var eu = (CorrelationRuleFilter) listed.get("eu").getFilter();
        assertThat(eu.getLabel()).isEqualTo("order");
        assertThat(eu.getProperties()).isEqualTo(Map.of("region", "eu"));

        listed.keySet().forEach(rules::deleteRule);
        assertThat(rules.listRules()).isEmpty();
    }
}
