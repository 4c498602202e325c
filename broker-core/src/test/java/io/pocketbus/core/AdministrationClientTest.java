package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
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
}
