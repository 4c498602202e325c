package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.behaviour.Proves;
import org.junit.jupiter.api.Test;

/** Settings that are right for an entity that exists, or as a report, but not as a wish. */
class SettingEdgesTest extends OrdersFixture {
    @Test
    void topicsAndSubscriptionsRefuseAStatusThatIsOnlyReported() {
        var topic = TopicOptions.builder().status(EntityStatus.RESTORING).build();
        var subscription =
                SubscriptionOptions.builder().status(EntityStatus.RESTORING).build();
        bus.admin().createTopic("events");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.admin().createTopic("other", topic))
                .withMessageContaining("RESTORING");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.admin().createSubscription("events", "audit", subscription))
                .withMessageContaining("RESTORING");
    }

    @Test
    @Proves("PAR-8")
    void theSummedSizeOfAPartitionedQueueServesAnUpdateButNoNewQueue() {
        QueueOptions reported = bus.admin()
                .createQueue(
                        "spread",
                        QueueOptions.builder().enablePartitioning(true).build())
                .options();

        assertThat(bus.admin().updateQueue("spread", reported).options().maxSizeInMegabytes())
                .isEqualTo(16 * 1024);
        assertThatIllegalArgumentException().isThrownBy(() -> bus.admin().createQueue("copy", reported));
    }

    @Test
    void anUpdateMayKeepAForwardWhoseDestinationIsGoneButNotNameAnother() {
        QueueOptions forwarding = QueueOptions.builder().forwardTo("orders").build();
        bus.admin().createQueue("inbox", forwarding);
        bus.admin().deleteQueue("orders");

        bus.admin()
                .updateQueue("inbox", forwarding.toBuilder().maxDeliveryCount(3).build());

        assertThat(bus.admin().getQueue("inbox").options().maxDeliveryCount()).isEqualTo(3);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.admin()
                        .updateQueue(
                                "inbox",
                                forwarding.toBuilder().forwardTo("nowhere").build()))
                .withMessageContaining("Create the destination first");
    }
}
