package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.core.Tier;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Basic, Standard and Premium each allow. */
class TierTest extends FeatureBehaviour {
    private static final Duration FORTNIGHT = Duration.ofDays(14);

    @Test
    @Proves("TIER-1")
    void basicHasQueuesAndScheduling() {
        needs(Tier.BASIC);
        Entity orders = queue("orders");

        schedule(orders, message("a"), now().plus(SHORT));
        pass(SHORT);

        expect(orders.receiver(), "a");
    }

    @Test
    @Proves("TIER-1")
    void basicRefusesOtherFeaturesAndNamesTheTierThatHasThem() {
        needs(Tier.BASIC);
        Entity target = queue("target");

        assertNeeds("Standard", () -> topic("events"));
        assertNeeds("Standard", () -> queue("q", o -> o.requiresSession(true)));
        assertNeeds("Standard", () -> queue("q", o -> o.enableExpress(true)));
        assertNeeds("Standard", () -> queue("q", o -> o.requiresDuplicateDetection(true)));
        assertNeeds("Standard", () -> queue("q", o -> o.forwardTo(target.name())));
        assertNeeds("Standard", () -> queue("q", o -> o.forwardDeadLetteredMessagesTo(target.name())));
        assertNeeds("Standard", () -> target.update(o -> o.autoDeleteOnIdle(Duration.ofHours(1))));
    }

    @Test
    @Proves("TIER-1")
    void basicHasNoTransactions() {
        needs(Tier.BASIC);
        Entity orders = queue("orders");

        assertNotAllowed(() -> {
            try (var transaction = client().beginTransaction()) {
                orders.sender().sendMessage(message("a").build(), transaction);
                transaction.commit();
            }
        });
        expectCounts(orders, 0, 0);
    }

    @Test
    @Proves("TIER-2")
    void onBasicAMessageLivesFourteenDaysAtMost() {
        needs(Tier.BASIC);
        Entity orders = queue("orders");

        orders.send("default");
        orders.send(message("longer").timeToLive(Duration.ofDays(30)));

        assertThat(orders.options().defaultMessageTimeToLive()).isEqualTo(FORTNIGHT);
        assertThat(receive(orders.receiver(), 2))
                .extracting(m -> Duration.between(m.enqueuedTime(), m.expiresAt()))
                .containsOnly(FORTNIGHT);
        orders.update(o -> o.defaultMessageTimeToLive(FORTNIGHT));
        assertNeeds("Standard", () -> orders.update(o -> o.defaultMessageTimeToLive(FORTNIGHT.plusSeconds(1))));
    }

    @ParameterizedTest
    @CsvSource({"BASIC, 256", "STANDARD, 256", "PREMIUM, 1024"})
    @Proves({"TIER-3", "TIER-4"})
    void theTierLimitsAMessageAndABatch(Tier tier, int kilobytes) {
        needs(tier);
        Entity orders = queue("orders");
        int limit = kilobytes * KB;

        assertThrows(MessageSizeExceededException.class, () -> orders.send(ofSize(limit)));
        assertThrows(MessageSizeExceededException.class, () -> orders.sender().sendMessages(pairOfSize(limit / 2)));
        orders.send(ofSize(limit - KB));
        orders.sender().sendMessages(pairOfSize(limit / 2 - KB));

        expectCounts(orders, 3, 0);
    }

    @OnEachKind
    @Proves("TIER-4")
    void premiumCanRaiseTheLimitForAMessageButNotForABatch(Kind kind) {
        needs(Tier.PREMIUM);
        Entity orders = sendingTo(kind, o -> o.maxMessageSizeInKilobytes(2048));

        orders.send(ofSize(2 * MB - KB));
        assertThrows(MessageSizeExceededException.class, () -> orders.send(ofSize(2 * MB)));
        assertThrows(MessageSizeExceededException.class, () -> orders.sender().sendMessages(pairOfSize(MB / 2)));

        expectCounts(orders, 1, 0);
    }

    @Test
    @Proves("TIER-4")
    void premiumsMessageSizeRangesFromOneToAHundredMegabytes() {
        needs(Tier.PREMIUM);

        assertThat(admin().getQueue(queue("default").name()).options().maxMessageSizeInKilobytes())
                .isEqualTo(1024);
        queue("largest", o -> o.maxMessageSizeInKilobytes(102_400));
        assertThrows(IllegalArgumentException.class, () -> queue("q", o -> o.maxMessageSizeInKilobytes(102_401)));
        assertThrows(IllegalArgumentException.class, () -> queue("q", o -> o.maxMessageSizeInKilobytes(1023)));
    }

    @OnEachKind
    @Proves("TIER-4")
    void standardRefusesAMessageSize(Kind kind) {
        needs(Tier.STANDARD);

        assertNeeds("Premium", () -> sendingTo(kind, o -> o.maxMessageSizeInKilobytes(1024)));
    }

    @ParameterizedTest
    @CsvSource({"BASIC, 5120, 6144", "STANDARD, 2048, 1500", "STANDARD, 5120, 10240", "PREMIUM, 81920, 82944"})
    @Proves("TIER-5")
    void anEntityHasOneOfTheTiersSizes(Tier tier, long allowed, long refused) {
        needs(tier);

        Entity orders = queue("orders", o -> o.maxSizeInMegabytes(allowed));

        assertThat(admin().getQueue(orders.name()).options().maxSizeInMegabytes())
                .isEqualTo(allowed);
        assertThrows(IllegalArgumentException.class, () -> queue("other", o -> o.maxSizeInMegabytes(refused)));
    }

    @ParameterizedTest
    @CsvSource({"STANDARD, 10000", "PREMIUM, 1000"})
    @Proves("TIER-6")
    void queuesAndTopicsShareOneQuota(Tier tier, int limit) {
        needs(tier);
        needsInProcess("would create thousands of entities");
        String topic = subscription(topic("events"), "not-counted").name();
        IntStream.range(1, limit).forEach(i -> queue("q" + i));

        assertThrows(ServiceBusQuotaExceededException.class, () -> queue("more"));
        assertThrows(ServiceBusQuotaExceededException.class, () -> topic("more"));

        admin().deleteTopic(topic);
        assertThat(queue("more").exists()).isTrue();
    }

    @Test
    @Proves("TIER-6")
    void atMostAHundredEntitiesArePartitioned() {
        needs(Tier.STANDARD);
        needsInProcess("would create a hundred entities");
        IntStream.range(0, 100).forEach(i -> queue("q" + i, o -> o.enablePartitioning(true)));

        assertThrows(ServiceBusQuotaExceededException.class, () -> topic("more", o -> o.enablePartitioning(true)));
        queue("plain");

        admin().deleteQueue(name("q0"));
        assertThat(queue("more", o -> o.enablePartitioning(true)).exists()).isTrue();
    }

    private static List<ServiceBusMessage> pairOfSize(int bodyBytes) {
        return List.of(ofSize(bodyBytes).build(), ofSize(bodyBytes).build());
    }

    /** Azure words its refusals differently, so the name is looked for only in Pocketbus's. */
    private void assertNeeds(String tier, ThrowingCallable call) {
        var refusal = assertThatThrownBy(call).isInstanceOf(IllegalArgumentException.class);
        if (namespace().bus().isPresent()) {
            refusal.hasMessageContaining(tier);
        }
    }

    @Test
    @Proves("TIER-4")
    void standardAcceptsTheMessageSizeThatItHas() {
        needs(Tier.STANDARD);

        assertThat(queue("orders", o -> o.maxMessageSizeInKilobytes(256)).exists())
                .isTrue();
    }
}
