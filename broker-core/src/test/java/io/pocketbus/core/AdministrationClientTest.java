package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.spi.Administration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the administration client adds to a back end's calls. */
@Timeout(30)
class AdministrationClientTest {
    private final Pocketbus bus = Pocketbus.create();
    private final ServiceBusAdministrationClient admin =
            ServiceBusAdministrationClient.fromConnectionString(bus.connectionString());

    @AfterEach
    void close() {
        admin.close();
        bus.close();
    }

    @Test
    void closingAClientLeavesItsNamespaceOpen() {
        admin.createQueue("orders");

        admin.close();

        assertThatThrownBy(admin::listQueues).isInstanceOf(IllegalStateException.class);
        assertThat(bus.admin().queueExists("orders")).isTrue();
    }

    @Test
    void existenceIsAnsweredForEachKindEvenWithoutAParent() {
        admin.createTopic("t");
        admin.createSubscription("t", "s");

        assertThat(List.of(
                        admin.topicExists("T"),
                        admin.subscriptionExists("t", "s"),
                        admin.ruleExists("t", "s", "$Default")))
                .containsOnly(true);
        assertThat(List.of(
                        admin.queueExists("t"),
                        admin.topicExists("u"),
                        admin.subscriptionExists("u", "s"),
                        admin.ruleExists("t", "s", "r")))
                .containsOnly(false);
    }

    @Test
    void whatIsCreatedIfAbsentStaysAsItIsTheSecondTime() {
        for (int count : List.of(3, 4)) {
            var queue = QueueOptions.builder().maxDeliveryCount(count).build();
            var filter = new SqlRuleFilter("n = " + count);

            assertThat(admin.createQueueIfAbsent("q", queue).options().maxDeliveryCount())
                    .isEqualTo(3);
            admin.createTopicIfAbsent("t");
            admin.createSubscriptionIfAbsent("t", "s", SubscriptionOptions.defaults(), "first", filter);
            admin.createRuleIfAbsent("t", "s", "second", filter);
        }

        assertThat(admin.listRules("t", "s"))
                .hasSize(2)
                .allMatch(rule -> rule.filter().equals(new SqlRuleFilter("n = 3")));
        assertThatThrownBy(() -> admin.createQueueIfAbsent("t"))
                .isInstanceOf(MessagingEntityAlreadyExistsException.class);
    }

    @Test
    void anUpdateByAFunctionKeepsWhatItDoesNotName() {
        QueueOptions before = admin.createQueue(
                        "q",
                        QueueOptions.builder()
                                .enablePartitioning(true)
                                .userMetadata("kept")
                                .build())
                .options();
        admin.createTopic("t", TopicOptions.builder().supportOrdering(true).build());
        admin.createSubscription(
                "t", "s", SubscriptionOptions.builder().requiresSession(true).build());

        assertThat(admin.updateQueue("q", queue -> queue.maxDeliveryCount(2)).options())
                .isEqualTo(before.toBuilder().maxDeliveryCount(2).build());
        assertThat(admin.updateTopic("t", topic -> topic.userMetadata("new")).options())
                .matches(topic -> topic.supportOrdering() && "new".equals(topic.userMetadata()));
        assertThat(admin.updateSubscription("t", "s", it -> it.maxDeliveryCount(2))
                        .options())
                .matches(it -> it.requiresSession() && it.maxDeliveryCount() == 2);
    }

    @Test
    void runtimePropertiesAreListedInNameOrder() {
        admin.createQueue("b");
        admin.createQueue("a");
        admin.createTopic("t");
        admin.createSubscription("t", "s");
        bus.client().getQueueSender("b").sendMessage(ServiceBusMessage.of("x"));

        assertThat(admin.listQueuesRuntimeProperties())
                .map(QueueRuntimeProperties::activeMessageCount)
                .containsExactly(0L, 1L);
        assertThat(admin.listTopicsRuntimeProperties())
                .map(TopicRuntimeProperties::subscriptionCount)
                .containsExactly(1L);
        assertThat(admin.listSubscriptionsRuntimeProperties("t"))
                .map(SubscriptionRuntimeProperties::name)
                .containsExactly("s");
    }

    @Test
    void anEmptyNameOrAStatusThatOnlyAzureReportsIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> admin.deleteQueue(""));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.createQueue(
                        "a",
                        QueueOptions.builder().status(EntityStatus.DELETING).build()));
    }

    @Test
    void aListIsMadeAnewOnlyAfterAChangeSoThatReadingItByPagesIsNotQuadratic() {
        admin.createTopic("t");
        admin.createSubscription("t", "s");
        Administration engine = Adapters.connect(bus).administration();

        assertThat(engine.listRules("t", "s")).isSameAs(engine.listRules("t", "s"));
        admin.deleteRule("t", "s", "$Default");
        assertThat(engine.listRules("t", "s")).isEmpty();
    }
}
