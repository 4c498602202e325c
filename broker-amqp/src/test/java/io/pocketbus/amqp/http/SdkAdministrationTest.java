package io.pocketbus.amqp.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.exception.HttpResponseException;
import com.azure.core.exception.ResourceExistsException;
import com.azure.core.exception.ResourceNotFoundException;
import com.azure.core.http.policy.PortPolicy;
import com.azure.core.http.policy.ProtocolPolicy;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import com.azure.messaging.servicebus.administration.models.AccessRights;
import com.azure.messaging.servicebus.administration.models.CorrelationRuleFilter;
import com.azure.messaging.servicebus.administration.models.CreateQueueOptions;
import com.azure.messaging.servicebus.administration.models.CreateRuleOptions;
import com.azure.messaging.servicebus.administration.models.CreateSubscriptionOptions;
import com.azure.messaging.servicebus.administration.models.CreateTopicOptions;
import com.azure.messaging.servicebus.administration.models.EntityStatus;
import com.azure.messaging.servicebus.administration.models.FalseRuleFilter;
import com.azure.messaging.servicebus.administration.models.MessagingSku;
import com.azure.messaging.servicebus.administration.models.QueueProperties;
import com.azure.messaging.servicebus.administration.models.RuleProperties;
import com.azure.messaging.servicebus.administration.models.SharedAccessAuthorizationRule;
import com.azure.messaging.servicebus.administration.models.SqlRuleAction;
import com.azure.messaging.servicebus.administration.models.SqlRuleFilter;
import com.azure.messaging.servicebus.administration.models.SubscriptionProperties;
import com.azure.messaging.servicebus.administration.models.TopicProperties;
import com.azure.messaging.servicebus.administration.models.TrueRuleFilter;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The official Java SDK's administration client. */
class SdkAdministrationTest {
    private final Pocketbus bus = Pocketbus.create();
    private final AmqpEndpoint endpoint = AmqpEndpoint.start(bus);
    private final ServiceBusAdministrationClient admin = builderFor(endpoint).buildClient();

    private static ServiceBusAdministrationClientBuilder builderFor(AmqpEndpoint endpoint) {
        var builder = new ServiceBusAdministrationClientBuilder().connectionString(endpoint.connectionString());
        builder.addPolicy(new ProtocolPolicy("http", true)).addPolicy(new PortPolicy(endpoint.port(), true));
        return builder;
    }

    @AfterEach
    void close() {
        endpoint.close();
        bus.close();
    }

    @Test
    void aQueueKeepsEverySettingThroughCreateGetAndUpdate() {
        admin.createQueue("graveyard");
        CreateQueueOptions options = new CreateQueueOptions()
                .setLockDuration(Duration.ofSeconds(45))
                .setMaxDeliveryCount(3)
                .setSessionRequired(true)
                .setDuplicateDetectionRequired(true)
                .setDuplicateDetectionHistoryTimeWindow(Duration.ofMinutes(2))
                .setDefaultMessageTimeToLive(Duration.ofHours(49))
                .setDeadLetteringOnMessageExpiration(true)
                .setAutoDeleteOnIdle(Duration.ofDays(3))
                .setBatchedOperationsEnabled(false)
                .setMaxSizeInMegabytes(2048)
                .setForwardDeadLetteredMessagesTo("graveyard")
                .setUserMetadata("<b>é & ü</b>");
        QueueOptions expected = QueueOptions.builder()
                .lockDuration(Duration.ofSeconds(45))
                .maxDeliveryCount(3)
                .requiresSession(true)
                .requiresDuplicateDetection(true)
                .duplicateDetectionHistoryTimeWindow(Duration.ofMinutes(2))
                .defaultMessageTimeToLive(Duration.ofHours(49))
                .deadLetteringOnMessageExpiration(true)
                .autoDeleteOnIdle(Duration.ofDays(3))
                .enableBatchedOperations(false)
                .maxSizeInMegabytes(2048)
                .forwardDeadLetteredMessagesTo("graveyard")
                .userMetadata("<b>é & ü</b>")
                .build();

        assertThat(admin.createQueue("eu/orders", options).getName()).isEqualTo("eu/orders");
        assertThat(bus.admin().getQueue("eu/orders").options()).isEqualTo(expected);

        admin.updateQueue(admin.getQueue("EU/Orders").setMaxDeliveryCount(7));
        assertThat(bus.admin().getQueue("eu/orders").options())
                .isEqualTo(expected.toBuilder().maxDeliveryCount(7).build());

        admin.deleteQueue("eu/orders");
        assertThat(admin.getQueueExists("eu/orders")).isFalse();
    }

    @Test
    void anUpdateKeepsDefaultsAndAWindowThatOnlyAConfigurationCanSet() {
        QueueOptions options = QueueOptions.builder()
                .emulatorDuplicateDetectionHistoryTimeWindow(Duration.ofSeconds(5))
                .build();
        bus.admin().createQueue("orders", options);

        admin.updateQueue(admin.getQueue("orders"));

        assertThat(bus.admin().getQueue("orders").options()).isEqualTo(options);
    }

    @Test
    void authorizationRulesAreKept() {
        var policy = new SharedAccessAuthorizationRule("senders", List.of(AccessRights.SEND));
        CreateQueueOptions options = new CreateQueueOptions();
        options.getAuthorizationRules().add(policy);

        assertThat(admin.createQueue("orders", options).getAuthorizationRules())
                .singleElement()
                .satisfies(rule -> {
                    assertThat(rule.getKeyName()).isEqualTo("senders");
                    assertThat(rule.getPrimaryKey()).isEqualTo(policy.getPrimaryKey());
                    assertThat(rule.getAccessRights()).containsExactly(AccessRights.SEND);
                });
    }

    @Test
    void topicsAndSubscriptionsAreCreatedUpdatedListedAndDeleted() {
        admin.createQueue("archive");
        admin.createTopic("events", new CreateTopicOptions().setOrderingSupported(true));
        admin.createSubscription("events", "audit", new CreateSubscriptionOptions().setForwardTo("archive"));

        admin.updateTopic(admin.getTopic("events").setUserMetadata("shop"));
        admin.updateSubscription(admin.getSubscription("events", "audit").setStatus(EntityStatus.RECEIVE_DISABLED));

        assertThat(admin.listTopics())
                .extracting(TopicProperties::getUserMetadata)
                .containsExactly("shop");
        assertThat(admin.listSubscriptions("events"))
                .extracting(SubscriptionProperties::getStatus)
                .containsExactly(EntityStatus.RECEIVE_DISABLED);
        assertThat(bus.admin().getTopic("events").options().supportOrdering()).isTrue();
        assertThat(bus.admin().getSubscription("events", "audit").options().forwardTo())
                .isEqualTo("archive");

        admin.deleteSubscription("events", "audit");
        assertThat(admin.getSubscriptionExists("events", "audit")).isFalse();
        admin.deleteTopic("events");
        assertThat(admin.getTopicExists("events")).isFalse();
    }

    @Test
    void rulesOfEveryKindComeBackAsTheyWereCreated() {
        admin.createTopic("events");
        admin.createSubscription("events", "audit");
        var sql = new SqlRuleFilter("total < 5 AND note = '</Filter>&' AND region = @region");
        sql.getParameters().put("@region", "eu");
        var correlation = new CorrelationRuleFilter().setLabel("order").setReplyTo("replies");
        correlation.getProperties().put("region", "eu");

        admin.createRule(
                "events", "sql", "audit", new CreateRuleOptions(sql).setAction(new SqlRuleAction("SET seen = 1")));
        admin.createRule("events", "correlation", "audit", new CreateRuleOptions(correlation));
        admin.updateRule(
                "events", "audit", admin.getRule("events", "audit", "$Default").setFilter(new FalseRuleFilter()));

        assertThat(admin.getRule("events", "audit", "sql").getFilter())
                .usingRecursiveComparison()
                .comparingOnlyFields("sqlExpression", "properties")
                .isEqualTo(sql);
        assertThat(admin.getRule("events", "audit", "correlation").getFilter())
                .usingRecursiveComparison()
                .isEqualTo(correlation);
        assertThat(admin.getRule("events", "audit", "$Default").getFilter()).isInstanceOf(FalseRuleFilter.class);
        assertThat(bus.admin().getRule("events", "audit", "sql").action().sqlExpression())
                .isEqualTo("SET seen = 1");

        admin.deleteRule("events", "audit", "$Default");
        assertThat(admin.listRules("events", "audit"))
                .extracting(RuleProperties::getName)
                .containsExactly("correlation", "sql");
    }

    @Test
    void aSubscriptionCanStartWithARuleOfItsOwn() {
        admin.createTopic("events");

        admin.createSubscription(
                "events", "audit", "all", new CreateSubscriptionOptions(), new CreateRuleOptions(new TrueRuleFilter()));

        assertThat(admin.listRules("events", "audit"))
                .extracting(RuleProperties::getName)
                .containsExactly("all");
    }

    @Test
    void countsFollowTheMessages() {
        admin.createQueue("orders");
        admin.createTopic("events");
        admin.createSubscription("events", "audit");
        var message = ServiceBusMessage.of("x");
        var client = bus.client();
        client.getTopicSender("events").sendMessage(message);
        client.getQueueSender("orders").sendMessages(List.of(message, message, message, message));
        client.getQueueSender("orders")
                .scheduleMessages(List.of(message, message), Instant.now().plusSeconds(3600));
        var receiver = client.getQueueReceiver("orders");
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));

        var counts = admin.getQueueRuntimeProperties("orders");

        assertThat(counts.getActiveMessageCount()).isEqualTo(3);
        assertThat(counts.getScheduledMessageCount()).isEqualTo(2);
        assertThat(counts.getDeadLetterMessageCount()).isEqualTo(1);
        assertThat(counts.getTotalMessageCount()).isEqualTo(6);
        assertThat(counts.getSizeInBytes()).isPositive();
        assertThat(admin.getTopicRuntimeProperties("events").getSubscriptionCount())
                .isEqualTo(1);
        assertThat(admin.getSubscriptionRuntimeProperties("events", "audit").getActiveMessageCount())
                .isEqualTo(1);
    }

    @Test
    void longListsArePagedForBothClients() {
        List<String> names = IntStream.range(100, 350).mapToObj(i -> "q" + i).toList();
        names.forEach(bus.admin()::createQueue);

        assertThat(admin.listQueues().streamByPage().map(page -> page.getValue().size()))
                .containsExactly(100, 100, 50);
        assertThat(builderFor(endpoint)
                        .buildAsyncClient()
                        .listQueues()
                        .map(QueueProperties::getName)
                        .toIterable())
                .containsExactlyElementsOf(names);
    }

    @Test
    void failuresRaiseTheSdksOwnExceptions() {
        admin.createTopic("events");
        admin.createSubscription("events", "audit");

        assertThatThrownBy(() -> admin.createQueue("events")).isInstanceOf(ResourceExistsException.class);
        assertThatThrownBy(() -> admin.getQueue("absent")).isInstanceOf(ResourceNotFoundException.class);
        assertThatThrownBy(() ->
                        admin.createRule("events", "bad", "audit", new CreateRuleOptions(new SqlRuleFilter("a ="))))
                .isInstanceOfSatisfying(
                        HttpResponseException.class,
                        e -> assertThat(e.getResponse().getStatusCode()).isEqualTo(400));
    }

    @Test
    void theNamespaceDescribesItself() {
        assertThat(admin.getNamespaceProperties().getName()).isEqualTo("pocketbus");
        assertThat(admin.getNamespaceProperties().getMessagingSku()).isEqualTo(MessagingSku.STANDARD);
    }

    @Test
    void aQueueMayBeNamedHealth() {
        assertThat(admin.getQueueExists("health")).isFalse();
        admin.createQueue("health");
        assertThat(admin.getQueueExists("health")).isTrue();
    }

    @Test
    void anEndpointWithAKeyAcceptsOnlyThatKey() {
        try (AmqpEndpoint guarded =
                AmqpEndpoint.builder(bus).key("root", "secret").start()) {
            String guess = guarded.connectionString().replace("secret", "guess");
            var stranger = builderFor(guarded).connectionString(guess).buildClient();
            var owner = builderFor(guarded).buildClient();

            owner.createQueue("eu/orders");
            owner.createQueue("inbox", new CreateQueueOptions().setForwardTo("eu/orders"));
            owner.updateQueue(owner.getQueue("inbox").setForwardDeadLetteredMessagesTo("eu/orders"));

            assertThatThrownBy(() -> stranger.deleteQueue("eu/orders"))
                    .isInstanceOf(ClientAuthenticationException.class);
            assertThat(owner.listQueues()).hasSize(2);
        }
    }
}
