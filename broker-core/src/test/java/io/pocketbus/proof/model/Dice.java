package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Random values of the kinds that operations take, from few enough that they meet. */
final class Dice {
    static final List<EntityPath> ENTITIES = Stream.of(
                    "q0", "q1", "q2", "t0", "t1", "t0/Subscriptions/s0", "t0/Subscriptions/s1", "t1/Subscriptions/s0")
            .map(EntityPath::parse)
            .toList();
    static final List<EntityPath> DESTINATIONS = ENTITIES.subList(0, 5);
    static final List<EntityPath> SUBSCRIPTIONS = ENTITIES.subList(5, 8);

    private final Random random;

    /** How often a feature is on differs from trial to trial, so that some are plain and some tangled. */
    private final int tangle;

    Dice(long seed) {
        // Neighbouring seeds would start alike.
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        tangle = 10 + below(40);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T oneOf(List<T> values) {
        return values.get(below(values.size()));
    }

    /** Mostly picks one that suits, and now and then any. */
    <T> T likely(List<T> values, Predicate<T> suits) {
        List<T> suitable = values.stream().filter(suits).toList();
        return oneOf(suitable.isEmpty() || percent(6) ? values : suitable);
    }

    /** Has random nanoseconds, so that deadlines of different origins do not fall on one instant and race. */
    Duration seconds(int least, int most) {
        return Duration.ofSeconds(least + below(most - least), below(1_000_000_000));
    }

    /** A wait also ends on the real clock, so it has to outlast a trial. */
    Duration patience() {
        return seconds(30, 400);
    }

    ServiceBusReceiveMode mode() {
        return percent(15) ? ServiceBusReceiveMode.RECEIVE_AND_DELETE : ServiceBusReceiveMode.PEEK_LOCK;
    }

    String key() {
        return oneOf(List.of("a", "a", "b", "c"));
    }

    Rule rule() {
        return new Rule(
                oneOf(List.of("$Default", "r0", "r1")),
                oneOf(List.of(Rule.Filter.values())),
                percent(50) ? Rule.Action.NONE : oneOf(List.of(Rule.Action.values())));
    }

    List<Draft> drafts() {
        String shared = percent(70) ? key() : null;
        return Stream.generate(() -> new Draft(
                        "m" + below(percent(30) ? 3 : 10_000),
                        below(4),
                        percent(90) ? shared : key(),
                        percent(4) ? key() : null,
                        percent(25) ? seconds(1, 90) : null,
                        percent(8) ? seconds(-10, 60) : null,
                        below(200) == 0))
                .limit(percent(60) ? 1 : 2 + below(3))
                .toList();
    }

    /** Returns settings for the path. Those that cannot change are mostly taken from the present ones, if there are any. */
    EntityOptions options(EntityPath path, EntityOptions present) {
        EntityOptions kept = percent(90) ? present : null;
        if (path.subscription() != null) {
            return receivable(SubscriptionOptions.builder(), kept, EntityStatus.RECEIVE_DISABLED)
                    .deadLetteringOnFilterEvaluationExceptions(percent(50) ? null : (Boolean) percent(60))
                    .build();
        }
        if (path.name().startsWith("t")) {
            return sendable(common(TopicOptions.builder(), EntityStatus.SEND_DISABLED), kept)
                    .build();
        }
        EntityStatus partlyDisabled = percent(50) ? EntityStatus.SEND_DISABLED : EntityStatus.RECEIVE_DISABLED;
        return sendable(receivable(QueueOptions.builder(), kept, partlyDisabled), kept)
                .build();
    }

    private <B extends EntityOptions.Builder<B>> B common(B builder, EntityStatus partlyDisabled) {
        return builder.status(percent(88) ? EntityStatus.ACTIVE : percent(50) ? partlyDisabled : EntityStatus.DISABLED)
                .defaultMessageTimeToLive(percent(tangle) ? seconds(20, 200) : EntityOptions.UNLIMITED)
                .autoDeleteOnIdle(percent(tangle) ? seconds(300, 330) : EntityOptions.UNLIMITED);
    }

    private <B extends SendableOptions.Builder<B>> B sendable(B builder, EntityOptions kept) {
        return builder.requiresDuplicateDetection(
                        kept instanceof SendableOptions old ? old.requiresDuplicateDetection() : percent(tangle))
                .enablePartitioning(
                        kept instanceof SendableOptions old ? old.enablePartitioning() : percent(tangle / 2))
                .duplicateDetectionHistoryTimeWindow(seconds(20, 200));
    }

    private <B extends ReceivableOptions.Builder<B>> B receivable(
            B builder, EntityOptions kept, EntityStatus partlyDisabled) {
        boolean sessions = kept instanceof ReceivableOptions old ? old.requiresSession() : percent(35);
        return common(builder, partlyDisabled)
                .requiresSession(sessions)
                .lockDuration(seconds(10, 200))
                .maxDeliveryCount(1 + below(4))
                .deadLetteringOnMessageExpiration(percent(60))
                .forwardTo(percent(sessions ? 2 : tangle) ? oneOf(DESTINATIONS).name() : null)
                .forwardDeadLetteredMessagesTo(
                        percent(tangle / 2) ? oneOf(DESTINATIONS).name() : null);
    }
}
