package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.Tier;
import org.junit.jupiter.api.Test;

/** Forwarding an entity's dead letters to a queue or topic. */
class DeadLetterForwardingTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("FWD-10")
    void aDeadLetterMovesOnWithItsReasonAndSource(Kind kind) {
        Entity failures = queue("failures");
        Entity source = create(kind, o -> o.forwardDeadLetteredMessagesTo(failures.name()));

        deadLetter(source, "a");

        var moved = expect(failures.receiver(), "a");
        assertThat(moved.deadLetterReason()).isEqualTo("Malformed");
        assertThat(moved.deadLetterErrorDescription()).isEqualTo("No amount");
        assertThat(moved.deadLetterSource()).containsIgnoringCase(source.name());
        expectCounts(source, 0, 0);
    }

    @OnEachKind
    @Proves("FWD-10")
    void aForwardingDeadLetterQueueCannotBeReceivedFrom(Kind kind) {
        Entity failures = queue("failures");
        Entity source = create(kind, o -> o.forwardDeadLetteredMessagesTo(failures.name()));

        assertNotAllowed(() -> tryToReceive(source.deadLetterReceiver()));
    }

    @OnEachKind
    @Proves({"FWD-10", "LCK-5"})
    void aMessageWhoseLastLockExpiresStartsAfreshAtTheDestination(Kind kind) {
        Entity failures = queue("failures");
        Entity source = create(
                kind,
                o -> o.forwardDeadLetteredMessagesTo(failures.name())
                        .maxDeliveryCount(1)
                        .lockDuration(SHORT));
        source.send("a");
        expect(source.receiver(), "a");

        pass(SHORT);

        var moved = expect(failures.receiver(), "a");
        assertThat(moved.deadLetterReason()).isEqualTo("MaxDeliveryCountExceeded");
        assertThat(moved.deliveryCount()).isZero();
    }

    @OnEachKind
    @Proves({"FWD-10", "TTL-7"})
    void anExpiredMessageCanBeReceivedAtTheDestination(Kind kind) {
        Entity failures = queue("failures");
        Entity source = create(
                kind, o -> o.forwardDeadLetteredMessagesTo(failures.name()).deadLetteringOnMessageExpiration(true));
        source.send(message("a").timeToLive(SHORT));
        pass(SHORT);

        expectNothing(source.receiver());

        assertThat(expect(failures.receiver(), "a").deadLetterReason()).isEqualTo("TTLExpiredException");
    }

    @OnEachKind
    @Proves("FWD-10")
    void deadLettersThatWereAlreadyThereMoveToo(Kind kind) {
        Entity failures = queue("failures");
        Entity source = create(kind);
        deadLetter(source, "a");
        deadLetter(source, "b");

        source.update(o -> o.forwardDeadLetteredMessagesTo(failures.name()));

        expectAll(failures.receiver(), "a", "b");
    }

    @OnEachKind
    @Proves({"FWD-10", "FWD-8"})
    void aSessionEntityMayForwardItsDeadLetters(Kind kind) {
        Entity failures = queue("failures", o -> o.requiresSession(true));
        Entity source = withSessions(kind, o -> o.forwardDeadLetteredMessagesTo(failures.name()));
        sendInSession(source, "s", "a");
        var receiver = source.sessionReceiver("s");

        receiver.deadLetterMessage(expect(receiver, "a"));

        expect(failures.sessionReceiver("s"), "a");
    }

    @Test
    @Proves({"FWD-10", "FWD-6"})
    void deadLettersThatAreForwardedInACircleComeToRest() {
        Entity audit = withSessions(Kind.SUBSCRIPTION);
        audit.update(o -> o.forwardDeadLetteredMessagesTo(audit.name()));

        audit.send("without a session id");

        eventually(() -> assertThat(audit.counts().total()).isEqualTo(1));
    }

    @OnEachKind
    @Proves("FWD-11")
    void deadLettersWaitWhileTheDestinationIsFull(Kind kind) {
        Entity failures = queue("failures");
        Entity source = create(kind, o -> o.forwardDeadLetteredMessagesTo(failures.name()));
        fill(failures);
        long fillers = failures.counts().active();

        deadLetter(source, "a");
        deadLetter(source, "b");
        expectCounts(source, 0, 2);

        receive(failures.deletingReceiver(), 1);
        expectCounts(source, 0, 0);
        assertThat(bodies(failures.receiver().peekMessages(3, fillers + 1))).containsExactly("a", "b");
    }

    @OnEachKind
    @Proves({"FWD-11", "FWD-7"})
    void deadLettersAreNotLostWhileTheDestinationIsDisabled(Kind kind) {
        Entity failures = queue("failures", o -> o.status(EntityStatus.SEND_DISABLED));
        Entity source = create(kind, o -> o.forwardDeadLetteredMessagesTo(failures.name()));

        deadLetter(source, "a");

        eventually(() -> assertThat(source.counts().total()).isEqualTo(1));
        expectNothing(failures.receiver());
    }

    @Test
    @Proves({"FWD-10", "MSG-6"})
    void aLongDescriptionCanMakeADeadLetterTooLargeToMoveOn() {
        needs(Tier.STANDARD);
        needsInProcess("no source says where Azure leaves it");
        Entity failures = queue("failures");
        Entity source = queue("source", o -> o.forwardDeadLetteredMessagesTo(failures.name()));
        source.send(ofSize(255 * KB));
        var receiver = source.receiver();

        receiver.deadLetterMessage(receive(receiver, 1).get(0), "Failure", "x".repeat(4 * KB));

        receive(source.transferDeadLetterReceiver(), 1);
        expectNothing(failures.receiver());
    }

    private void deadLetter(Entity entity, String body) {
        entity.send(body);
        var receiver = entity.receiver();
        receiver.deadLetterMessage(expect(receiver, body), "Malformed", "No amount");
    }
}
