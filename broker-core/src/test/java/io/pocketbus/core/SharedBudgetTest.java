package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.engine.Broker;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SenderLink;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Whatever waits for a shared budget goes on when another namespace frees memory. The namespaces are built by hand, since
 * the only shared budget that the public API has is two fifths of the heap.
 */
class SharedBudgetTest {
    private static final EntityPath JOBS = EntityPath.parse("jobs");
    private static final List<ServiceBusMessage> BALLAST = List.of(ServiceBusMessage.of("x".repeat(50_000)));
    private static final List<ServiceBusMessage> LARGE = List.of(ServiceBusMessage.of("x".repeat(200_000)));

    private final VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
    private final MemoryBudget budget = new MemoryBudget(2 << 20);
    private final Broker waiter = namespace();
    private final Broker other = namespace();

    @AfterEach
    void close() {
        waiter.close();
        other.close();
    }

    @Test
    void aSenderIsWokenOnceAnotherNamespaceHasFreedEnough() {
        fillOther();
        CompletableFuture<Void> room = sender(waiter, JOBS).whenRoom(LARGE);

        deleteFromOther(1);
        assertThat(room).isNotDone();

        deleteFromOther(5);
        assertThat(room).isCompleted();
    }

    @Test
    void aSenderIsWokenWhenAnotherNamespaceCloses() {
        fillOther();
        CompletableFuture<Void> room = sender(waiter, JOBS).whenRoom(LARGE);
        assertThat(room).isNotDone();

        other.close();
        time.advance(Duration.ZERO);

        assertThat(room).isCompleted();
    }

    @Test
    void aTopicGoesOnCopyingWhenAnotherNamespaceFreesMemory() {
        waiter.administration().createTopic("events", TopicOptions.defaults());
        for (int i = 0; i < 50; i++) {
            subscribe("s" + i, new TrueRuleFilter());
        }
        ServiceBusMessage later = ServiceBusMessage.builder()
                .scheduledEnqueueTime(Instant.EPOCH.plusSeconds(1))
                .build();
        send(waiter, EntityPath.parse("events"), Collections.nCopies(100, later));
        ServiceBusMessage last = later.toBuilder().subject("last").build();
        send(waiter, EntityPath.parse("events"), List.of(last));
        subscribe("last", new SqlRuleFilter("sys.Label = 'last'"));
        CompletableFuture<?> received = waiter.connect("host")
                .openReceiver(EntityPath.parse("events/Subscriptions/last"), ServiceBusReceiveMode.PEEK_LOCK)
                .receive(1);
        fillOther();
        time.advance(Duration.ofSeconds(1));
        assertThat(received).isNotDone();

        other.maintenance().purge(JOBS);
        time.advance(Duration.ZERO);

        assertThat(received).isCompleted();
    }

    private Broker namespace() {
        Broker broker =
                new Broker("shared", TierLimits.of(Tier.STANDARD, 1, 1), Dialect.DOCUMENTED, time.timeline(), budget);
        broker.administration().createQueue("jobs", QueueOptions.defaults());
        return broker;
    }

    private void subscribe(String name, RuleFilter filter) {
        waiter.administration()
                .createSubscription("events", name, SubscriptionOptions.defaults(), "rule", filter, null);
    }

    private void fillOther() {
        assertThatThrownBy(() -> IntStream.range(0, 1_000).forEach(i -> send(other, JOBS, BALLAST)))
                .isInstanceOf(ServiceBusQuotaExceededException.class);
    }

    /** Returns once the namespace that waits has looked for room again. */
    private void deleteFromOther(int count) {
        other.connect("host")
                .openReceiver(JOBS, ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .poll(count)
                .join();
        time.advance(Duration.ZERO);
    }

    private static void send(Broker in, EntityPath to, List<ServiceBusMessage> messages) {
        sender(in, to).send(messages, null).join();
    }

    private static SenderLink sender(Broker in, EntityPath to) {
        return in.connect("host").openSender(to);
    }
}
