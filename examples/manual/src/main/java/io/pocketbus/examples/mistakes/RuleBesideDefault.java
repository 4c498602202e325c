package io.pocketbus.examples.mistakes;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import java.time.Duration;
import java.util.List;

/** Rules widen a subscription. While {@code $Default} selects everything, another rule narrows nothing. */
final class RuleBesideDefault implements Mistake {
    private static final RuleFilter ERRORS = new SqlRuleFilter("level = 'error'");

    @Override
    public String name() {
        return "rule-beside-default";
    }

    @Override
    public void wrong(Stage stage) {
        stage.say("The subscription is created, and then given a rule for errors.");
        stage.admin.createTopic("logs");
        stage.admin.createSubscription("logs", "pager");
        stage.admin.createRule("logs", "pager", "errors", ERRORS);
        publishAndRead(stage);
    }

    @Override
    public void right(Stage stage) {
        stage.say("The subscription is created with its rule. Deleting $Default afterwards also works.");
        stage.admin.createTopic("logs");
        stage.admin.createSubscription("logs", "pager", SubscriptionOptions.defaults(), "errors", ERRORS);
        publishAndRead(stage);
    }

    private static void publishAndRead(Stage stage) {
        stage.say("Its rules are "
                + stage.admin.listRules("logs", "pager").stream()
                        .map(RuleProperties::name)
                        .toList() + ".");
        try (ServiceBusSender sender = stage.client.getTopicSender("logs");
                ServiceBusReceiver pager = stage.client.getSubscriptionReceiver("logs", "pager")) {
            for (String level : List.of("debug", "info", "error")) {
                sender.sendMessage(ServiceBusMessage.builder()
                        .body(level)
                        .applicationProperty("level", level)
                        .build());
            }
            stage.say("The pager gets "
                    + pager.receiveMessages(10, Duration.ZERO).stream()
                            .map(ServiceBusReceivedMessage::bodyAsString)
                            .toList()
                    + ".");
        }
    }
}
