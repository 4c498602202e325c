package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Tier;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Forwards that cannot be made. Each dialect has its own sub-queue for them, always at the source. */
class FailedForwardTest extends FeatureBehaviour {
    @ParameterizedTest
    @EnumSource(Dialect.class)
    @Proves("FWD-6")
    void fourHopsAreAllowedAndTheFifthFailsWhereItWouldStart(Dialect dialect) {
        needs(dialect);
        List<Entity> chain = chain(6);

        chain.get(1).send("four hops");
        chain.get(0).send("five hops");

        expect(chain.get(5).receiver(), "four hops");
        expect(failedForwards(chain.get(4), dialect), "five hops");
        expectNothing(chain.get(5).receiver());
    }

    @Test
    @Proves("FWD-6")
    void theStepFromATopicToItsSubscriptionIsNoHop() {
        Entity end = queue("end");
        Entity start = end;
        for (int i = 0; i < 4; i++) {
            String next = start.name();
            start = subscription(topic("t" + i), "on", o -> o.forwardTo(next));
        }

        start.send("a");

        expect(end.receiver(), "a");
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    @Proves("FWD-6")
    void theHopLimitEndsACycle(Dialect dialect) {
        needs(dialect);
        Entity ping = queue("ping");
        Entity pong = queue("pong", o -> o.forwardTo(ping.name()));
        ping.update(o -> o.forwardTo(pong.name()));

        ping.send("a");

        expect(failedForwards(ping, dialect), "a");
        assertThat(pong.counts().total()).isZero();
    }

    @OnEachKind
    @Proves({"FWD-3", "FWD-6"})
    void aForwardToItselfIsAcceptedAndEndsAtTheHopLimit(Kind kind) {
        Entity loop = create(kind);
        loop.update(o -> o.forwardTo(loop.name()));

        loop.send("a");

        eventually(() -> {
            Entity.Counts counts = loop.counts();
            assertThat(counts.deadLetter() + counts.transferDeadLetter()).isEqualTo(1);
            assertThat(counts.total()).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @CsvSource({"DOCUMENTED,QUEUE", "DOCUMENTED,SUBSCRIPTION", "OBSERVED,QUEUE", "OBSERVED,SUBSCRIPTION"})
    @Proves("FWD-7")
    void aDisabledDestinationLeavesTheMessageAtTheSource(Dialect dialect, Kind kind) {
        needs(dialect);
        Entity target = queue("target");
        Entity source = create(kind, o -> o.forwardTo(target.name()));

        target.update(o -> o.status(EntityStatus.SEND_DISABLED));
        source.send("a");
        var failed = expect(failedForwards(source, dialect), "a");
        assertThat(failed.deadLetterReason()).isNotBlank();

        target.update(o -> o.status(EntityStatus.ACTIVE));
        source.send("b");
        expect(target.receiver(), "b");
        assertThat(target.counts().total()).isEqualTo(1);
    }

    @OnEachKind
    @Proves({"FWD-7", "ENT-13"})
    void aDestinationThatOnlyRefusesReceivesStillTakesForwards(Kind kind) {
        Entity target = queue("target", o -> o.status(EntityStatus.RECEIVE_DISABLED));
        Entity source = create(kind, o -> o.forwardTo(target.name()));

        source.send("a");

        expectCounts(target, 1, 0);
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    @Proves("FWD-7")
    void aDeletedDestinationFailsForwardsUntilItIsCreatedAgain(Dialect dialect) {
        needs(dialect);
        Entity target = queue("target");
        Entity source = queue("source", o -> o.forwardTo(target.name()));

        target.delete();
        source.send("a");
        expect(failedForwards(source, dialect), "a");

        Entity recreated = queue("target");
        source.send("b");
        expect(recreated.receiver(), "b");
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    @Proves("FWD-7")
    void aFullDestinationLeavesTheMessageAtTheSource(Dialect dialect) {
        needs(dialect);
        Entity target = queue("target");
        Entity source = queue("source", o -> o.forwardTo(target.name()));
        fill(target);

        source.send("a");

        expect(failedForwards(source, dialect), "a");
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    @Proves({"FWD-9", "TIER-4"})
    void aMessageTooLargeForTheDestinationStaysAtTheSource(Dialect dialect) {
        needs(Tier.PREMIUM);
        needs(dialect);
        Entity target = queue("target");
        Entity source = queue("source", o -> o.forwardTo(target.name()).maxMessageSizeInKilobytes(2048));

        source.send(ofSize(MB + 1));

        receive(failedForwards(source, dialect), 1);
        expectCounts(target, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"DOCUMENTED,QUEUE", "DOCUMENTED,SUBSCRIPTION", "OBSERVED,QUEUE", "OBSERVED,SUBSCRIPTION"})
    @Proves("FWD-8")
    void aMessageWithoutASessionIdForASessionQueueIsDeadLetteredAtTheSource(Dialect dialect, Kind kind) {
        needs(dialect);
        Entity target = queue("target", o -> o.requiresSession(true));
        Entity source = create(kind, o -> o.forwardTo(target.name()));

        source.send("a");

        assertThat(expect(source.deadLetterReceiver(), "a").deadLetterReason()).containsIgnoringCase("session");
        assertThat(target.counts().total()).isZero();
    }

    @Test
    @Proves({"FWD-8", "SES-2"})
    void oneForwardedToATopicIsDeadLetteredByTheSessionSubscription() {
        Entity target = withSessions(Kind.SUBSCRIPTION);
        Entity source = queue("source", o -> o.forwardTo(target.name()));

        source.send("a");

        expectCounts(target, 0, 1);
        assertThat(source.counts().total()).isZero();
    }

    @Test
    @Proves({"FWD-7", "DLQ-3", "DLQ-4"})
    void theTransferDeadLetterQueueIsReadLikeADeadLetterQueue() {
        needs(Dialect.DOCUMENTED);
        Entity target = queue("target", o -> o.status(EntityStatus.DISABLED));
        Entity source = queue("source", o -> o.forwardTo(target.name()));
        source.send(message("a").timeToLive(SHORT));
        pass(SHORT);

        var receiver = source.transferDeadLetterReceiver();
        receiver.abandonMessage(expect(receiver, "a"));
        var again = expect(receiver, "a");
        assertNotAllowed(() -> receiver.deadLetterMessage(again));
        receiver.completeMessage(again);

        eventually(() -> assertThat(source.counts().total()).isZero());
    }

    /** Creates queues of which each forwards to the next. */
    private List<Entity> chain(int length) {
        List<Entity> chain = new ArrayList<>(List.of(queue("end")));
        while (chain.size() < length) {
            chain.add(0, queue("q" + chain.size(), o -> o.forwardTo(chain.get(0).name())));
        }
        return chain;
    }
}
