package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which entities there are, what they may be called, and what happens when they are missing. */
class EntityNamesTest extends Behaviour {
    @OnEachKind
    @Proves("ENT-1")
    void whatIsSentCanBeReceived(Kind kind) {
        Entity entity = create(kind);
        entity.send("a");
        expect(entity.receiver(), "a");
    }

    @Test
    @Proves("ENT-1")
    void aTopicCannotBeReceivedFrom() {
        String topic = topic("events");
        assertNotAllowed(() -> tryToReceive(client().getQueueReceiver(topic)));
    }

    @Test
    @Proves("ENT-1")
    void aSubscriptionCannotBeSentTo() {
        Entity audit = subscription(topic("events"), "audit");
        assertNotAllowed(
                () -> entity(audit.name() + "/Subscriptions/audit", null).send("a"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "7", "shop/eu/orders", "A.b-c_d", "Shop.Events~OrderPlaced", "orders-", "orders_"})
    @Proves("ENT-2")
    void aQueueNameMayHoldLettersDigitsAndSeparators(String name) {
        Entity queue = queue(name);
        queue.send("a");
        expect(queue.receiver(), "a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"new orders", "or*ders", "or$ders", "or@ders"})
    @Proves({"ENT-2", "ENT-11"})
    void otherNamesAreRefused(String name) {
        assertThrows(IllegalArgumentException.class, () -> queue(name));
        assertThrows(IllegalArgumentException.class, () -> topic(name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "/orders", "orders/"})
    @Proves("ENT-2")
    void aNameHasALetterOrDigitAndNoSlashAtEitherEnd(String name) {
        needsInProcess("these names cannot carry a prefix or stand in a URL");
        assertThrows(IllegalArgumentException.class, () -> admin().createQueue(name));
    }

    @Test
    @Proves("ENT-2")
    void namesMayStartAndEndWithPunctuationAsMassTransitsDo() {
        String topic = topic("MassTransit/Fault--Shop.Contracts/OrderPlaced--");
        Entity subscription = subscription(topic, "_audit-");
        subscription.send("a");
        expect(subscription.receiver(), "a");
    }

    @Test
    @Proves("ENT-2")
    void aQueueNameHasAtMost260Characters() {
        String longest = "q".repeat(260 - name("").length());
        assertThat(queue(longest).exists()).isTrue();
        assertThrows(IllegalArgumentException.class, () -> queue(longest + "q"));
    }

    @Test
    @Proves("ENT-2")
    void subscriptionAndRuleNamesHaveAtMost50CharactersAndNoSlash() {
        String topic = topic("events");
        String longest = "s".repeat(50);
        subscription(topic, longest);
        admin().createRule(topic, longest, longest, new TrueRuleFilter());
        assertThat(admin().listRules(topic, longest))
                .extracting(RuleProperties::name)
                .containsExactly("$Default", longest);

        for (String bad : List.of(longest + "s", "a/b")) {
            assertThrows(IllegalArgumentException.class, () -> subscription(topic, bad));
            assertThrows(
                    IllegalArgumentException.class,
                    () -> admin().createRule(topic, longest, bad, new TrueRuleFilter()));
        }
    }

    @Test
    @Proves("ENT-3")
    void namesIgnoreCase() {
        queue("Orders").send("a");
        expect(entity(name("ORDERS"), null).receiver(), "a");

        subscription(topic("Events"), "Audit").send("b");
        expect(entity(name("EVENTS"), "audit").receiver(), "b");
    }

    @Test
    @Proves("ENT-3")
    void aQueueAndATopicCannotShareAName() {
        queue("orders");
        topic("events");
        assertThrows(MessagingEntityAlreadyExistsException.class, () -> topic("ORDERS"));
        assertThrows(MessagingEntityAlreadyExistsException.class, () -> queue("events"));
    }

    @Test
    @Proves("ENT-4")
    void creatingWhatExistsFailsAndChangesNothing() {
        Entity orders = queue("orders");
        orders.send("a");
        String topic = subscription(topic("events"), "audit").name();

        assertThrows(MessagingEntityAlreadyExistsException.class, () -> queue("ORDERS", o -> o.maxDeliveryCount(1)));
        assertThrows(MessagingEntityAlreadyExistsException.class, () -> topic("events"));
        assertThrows(MessagingEntityAlreadyExistsException.class, () -> subscription(topic, "AUDIT"));
        assertThat(orders.options().maxDeliveryCount()).isEqualTo(10);
        expect(orders.receiver(), "a");
    }

    @Test
    @Proves("ENT-5")
    void administeringAMissingEntityFails() {
        String missing = name("missing");
        String topic = topic("events");

        assertNotFound(() -> admin().getQueue(missing));
        assertNotFound(() -> admin().updateQueue(missing, QueueOptions.defaults()));
        assertNotFound(() -> admin().deleteQueue(missing));
        assertNotFound(() -> admin().getTopic(missing));
        assertNotFound(() -> admin().updateTopic(missing, TopicOptions.defaults()));
        assertNotFound(() -> admin().deleteTopic(missing));
        assertNotFound(() -> admin().createSubscription(missing, "audit"));
        assertNotFound(() -> admin().getSubscription(topic, "audit"));
        assertNotFound(() -> admin().updateSubscription(topic, "audit", SubscriptionOptions.defaults()));
        assertNotFound(() -> admin().deleteSubscription(topic, "audit"));
    }

    @Test
    @Proves("ENT-5")
    void aTopicIsNotFoundAsAQueueNorAQueueAsATopic() {
        String topic = topic("events");
        String queue = queue("orders").name();
        assertNotFound(() -> admin().getQueue(topic));
        assertNotFound(() -> admin().getTopic(queue));
    }

    @Test
    @Proves("ENT-5")
    void sendersAndReceiversOfAMissingEntityFailOnFirstUse() {
        var sender = client().getQueueSender(name("missing"));
        var receiver = client().getQueueReceiver(name("missing"));
        var subscriber = client().getSubscriptionReceiver(topic("events"), "missing");

        assertNotFound(() -> sender.sendMessage(ServiceBusMessage.of("a")));
        assertNotFound(sender::createMessageBatch);
        assertNotFound(() -> tryToReceive(receiver));
        assertNotFound(() -> receiver.peekMessages(1));
        assertNotFound(() -> tryToReceive(subscriber));
    }

    @Test
    @Proves("ENT-18")
    void aRecreatedQueueIsEmptyAndNumbersFromOne() {
        Entity old = queue("orders");
        old.send("dead", "active");
        var receiver = old.receiver();
        receiver.deadLetterMessage(expect(receiver, "dead"));
        old.delete();

        Entity fresh = queue("orders");
        expectCounts(fresh, 0, 0);
        fresh.send("new");
        assertThat(expect(fresh.receiver(), "new").sequenceNumber()).isEqualTo(1);
    }

    @Test
    @Proves("ENT-18")
    void deletingATopicDeletesItsSubscriptions() {
        Entity audit = subscription(topic("events"), "audit");
        admin().deleteTopic(audit.name());
        assertThat(admin().listSubscriptions(topic("events"))).isEmpty();
    }

    @OnEachKind
    @Proves("ENT-18")
    void deletionFailsTheReceiversThatWait(Kind kind) {
        Entity entity = create(kind);
        var waiting = listen(entity.receiver());
        var waitingForDeadLetters = listen(entity.deadLetterReceiver());
        entity.delete();
        assertNotFound(() -> outcome(waiting));
        assertNotFound(() -> outcome(waitingForDeadLetters));
    }

    private static void assertNotFound(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(MessagingEntityNotFoundException.class);
    }
}
