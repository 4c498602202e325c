package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The code in docs/topics.md. */
class TopicsTest {
    private final Pocketbus bus = Pocketbus.create();
    private final ServiceBusAdministrationClient admin = bus.admin();
    private final ServiceBusClient client = bus.client();

    @AfterEach
    void closeTheNamespace() {
        bus.close();
    }

    @Test
    void eachSubscriptionGetsTheMessagesThatItsRulesSelect() {
        admin.createTopic("orders");
        admin.createSubscription("orders", "audit");
        admin.createSubscription("orders", "large");
        admin.deleteRule("orders", "large", "$Default");
        admin.createRule("orders", "large", "over-100", new SqlRuleFilter("total > 100"));

        ServiceBusSender sender = client.getTopicSender("orders");
        sender.sendMessage(ServiceBusMessage.builder()
                .body("pen")
                .applicationProperty("total", 3)
                .build());
        sender.sendMessage(ServiceBusMessage.builder()
                .body("desk")
                .applicationProperty("total", 250)
                .build());

        ServiceBusReceiver audit = client.getSubscriptionReceiver("orders", "audit");
        ServiceBusReceiver large = client.getSubscriptionReceiver("orders", "large");
        assertThat(audit.receiveMessages(10, Duration.ZERO)).hasSize(2);
        assertThat(large.receiveMessages(10, Duration.ZERO)).hasSize(1);
    }

    @Test
    void aRuleWithAnActionMakesACopyOfItsOwn() {
        admin.createTopic("orders");
        admin.createSubscription("orders", "shipping");
        RuleFilter express = CorrelationRuleFilter.builder().subject("express").build();
        admin.createRule("orders", "shipping", "rush", express, new SqlRuleAction("SET priority = 1"));

        client.getTopicSender("orders")
                .sendMessage(ServiceBusMessage.builder().subject("express").build());

        // One copy from $Default, which is still there, and one from the action.
        ServiceBusReceiver shipping = client.getSubscriptionReceiver("orders", "shipping");
        assertThat(shipping.receiveMessages(10, Duration.ZERO))
                .extracting(ServiceBusReceivedMessage::applicationProperties)
                .containsExactly(Map.of(), Map.of("RuleName", "rush", "priority", 1L));
    }

    @Test
    void aFilterThatFailsDeadLettersItsCopy() {
        admin.createTopic("orders");
        SubscriptionOptions options = SubscriptionOptions.builder()
                .deadLetteringOnFilterEvaluationExceptions(true)
                .build();
        admin.createSubscription("orders", "large", options);
        admin.updateRule("orders", "large", "$Default", new SqlRuleFilter("total > 100"));

        ServiceBusMessage textTotal =
                ServiceBusMessage.builder().applicationProperty("total", "250").build();
        client.getTopicSender("orders").sendMessage(textTotal);

        assertThat(admin.getSubscriptionRuntimeProperties("orders", "large").deadLetterMessageCount())
                .isEqualTo(1);
    }
}
