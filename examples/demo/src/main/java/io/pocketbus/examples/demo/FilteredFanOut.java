package io.pocketbus.examples.demo;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.List;

/** One topic, and three subscriptions that each get a copy of what their rule selects. */
final class FilteredFanOut {
    private static final String TOPIC = "sales";

    private final ServiceBusAdministrationClient admin;
    private final ServiceBusClient client;
    private final Narrator narrator;

    FilteredFanOut(Pocketbus bus, Narrator narrator) {
        this.admin = bus.admin();
        this.client = bus.client();
        this.narrator = narrator;
    }

    void play() {
        narrator.scene("2. A topic gives a copy to each subscription whose rule matches");
        admin.createTopic(TOPIC);
        subscribe("accounts", "everything", new TrueRuleFilter());
        subscribe(
                "customs",
                "country = 'NO'",
                CorrelationRuleFilter.builder()
                        .applicationProperty("country", "NO")
                        .build());
        subscribe("fraud", "total > 500", new SqlRuleFilter("total > 500"));

        publish("sale-1", "DE", 40);
        publish("sale-2", "NO", 75);
        publish("sale-3", "NO", 900);

        admin.listSubscriptions(TOPIC).forEach(subscription -> read(subscription.name()));
    }

    private void subscribe(String name, String wish, RuleFilter filter) {
        admin.createSubscription(TOPIC, name, SubscriptionOptions.defaults(), "interest", filter);
        narrator.say(name, "subscribes to " + wish);
    }

    private void publish(String id, String country, int total) {
        try (ServiceBusSender sender = client.getTopicSender(TOPIC)) {
            sender.sendMessage(ServiceBusMessage.builder()
                    .messageId(id)
                    .applicationProperty("country", country)
                    .applicationProperty("total", total)
                    .build());
        }
        narrator.say("shop", "publishes " + id + ": country " + country + ", total " + total);
    }

    private void read(String subscription) {
        try (ServiceBusReceiver receiver = client.getSubscriptionReceiver(TOPIC, subscription)) {
            List<ServiceBusReceivedMessage> sales = receiver.receiveMessages(10, Duration.ZERO);
            narrator.say(
                    subscription,
                    "gets "
                            + sales.stream()
                                    .map(ServiceBusReceivedMessage::messageId)
                                    .toList());
            sales.forEach(receiver::completeMessage);
        }
    }
}
