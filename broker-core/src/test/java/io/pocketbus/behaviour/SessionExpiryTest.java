package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Time to live inside a session, where one expired message takes the others with it. */
class SessionExpiryTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("TTL-9")
    void oneExpiredMessageExpiresItsWholeSessionAndNoOther(Kind kind) {
        Entity steps = expiring(kind);
        sendInSession(steps, "s", "before");
        steps.send(shortLived());
        sendInSession(steps, "s", "after");
        sendInSession(steps, "other", "safe");

        pass(SHORT);

        expectNothing(steps.sessionReceiver("s"));
        expect(steps.sessionReceiver("other"), "safe");
        assertThat(expectAll(steps.deadLetterReceiver(), "before", "short", "after"))
                .extracting(ServiceBusReceivedMessage::deadLetterReason)
                .containsOnly("TTLExpiredException");
    }

    @OnEachKind
    @Proves("TTL-9")
    void justBeforeTheDeadlineTheSessionIsWhole(Kind kind) {
        Entity steps = expiring(kind);
        steps.send(shortLived());
        sendInSession(steps, "s", "after");

        passToJustBefore(now().plus(SHORT));

        expectAll(steps.sessionReceiver("s"), "short", "after");
    }

    @OnEachKind
    @Proves("TTL-9")
    void lockedAndScheduledMessagesAreSpared(Kind kind) {
        Entity steps = expiring(kind);
        Instant due = now().plus(SHORT.multipliedBy(3));
        sendInSession(steps, "s", "locked");
        steps.send(shortLived());
        schedule(steps, message("scheduled").sessionId("s"), due);
        var receiver = steps.sessionReceiver("s");
        var locked = expect(receiver, "locked");

        pass(SHORT);
        expectNothing(receiver);
        receiver.completeMessage(locked);

        passTo(due);
        expect(receiver, "scheduled");
        expectCounts(steps, 1, 1);
    }

    @OnEachKind
    @Proves({"TTL-9", "TTL-6"})
    void aLockedMessagePastItsTimeExpiresNothingIfItIsCompleted(Kind kind) {
        Entity steps = expiring(kind);
        steps.send(shortLived());
        sendInSession(steps, "s", "after");
        var receiver = steps.sessionReceiver("s");
        var late = expect(receiver, "short");

        pass(SHORT);
        receiver.completeMessage(late);

        expect(receiver, "after");
    }

    @OnEachKind
    @Proves({"TTL-9", "TTL-6"})
    void abandoningAMessagePastItsTimeExpiresTheSession(Kind kind) {
        Entity steps = expiring(kind);
        steps.send(shortLived());
        sendInSession(steps, "s", "after");
        var receiver = steps.sessionReceiver("s");
        var late = expect(receiver, "short");

        pass(SHORT);
        receiver.abandonMessage(late);

        expectNothing(receiver);
        expectCounts(steps, 0, 2);
    }

    @OnEachKind
    @Proves({"TTL-9", "SES-8"})
    void anExpiredSessionIsNotAvailable(Kind kind) {
        Entity steps = expiring(kind);
        steps.send(shortLived());
        sendInSession(steps, "s", "after");

        pass(SHORT);

        expectNoFreeSession(steps);
        expectCounts(steps, 0, 2);
    }

    @OnEachKind
    @Proves({"TTL-9", "SES-17"})
    void theStateSurvivesAndTheSessionCanBeUsedAgain(Kind kind) {
        Entity steps = expiring(kind);
        var receiver = steps.sessionReceiver("s");
        receiver.session().setState(new byte[] {1});
        steps.send(shortLived());
        pass(SHORT);
        expectNothing(receiver);

        sendInSession(steps, "s", "later");

        expect(receiver, "later");
        assertThat(receiver.session().getState()).containsExactly(1);
    }

    @OnEachKind
    @Proves({"DEF-8", "SES-19"})
    void aDeferredMessageExpiresWhenItsHolderAsksForIt(Kind kind) {
        Entity steps = expiring(kind);
        steps.send(shortLived());
        var receiver = steps.sessionReceiver("s");
        var message = expect(receiver, "short");
        receiver.deferMessage(message);

        pass(SHORT);
        expectNothing(receiver);
        expectCounts(steps, 1, 0);

        assertThrows(
                MessageNotFoundException.class,
                () -> receiver.receiveDeferredMessages(List.of(message.sequenceNumber())));
        expectCounts(steps, 0, 1);
    }

    @OnEachKind
    @Proves({"TTL-9", "TTL-5"})
    void whileAReceiverWaitsOtherSessionsExpireOnTime(Kind kind) {
        needsInProcess("Azure may purge later");
        Entity steps = expiring(kind);
        steps.send(shortLived());
        Instant end = now().plus(SHORT);
        var waiting = steps.sessionReceiver("other").receiveMessagesAsync(1, Duration.ofMinutes(1));

        passToJustBefore(end);
        expectCounts(steps, 1, 0);

        passTo(end);
        expectCounts(steps, 0, 1);
        assertThat(waiting).isNotDone();
    }

    private Entity expiring(Kind kind) {
        return withSessions(kind, o -> o.lockDuration(Duration.ofMinutes(5)).deadLetteringOnMessageExpiration(true));
    }

    private static ServiceBusMessage.Builder shortLived() {
        return message("short").sessionId("s").timeToLive(SHORT);
    }

    @Test
    @Proves({"TTL-9", "TXN-1"})
    void messagesThatOneLongCommitAbandonsAfterAnExpiredOneSurvive() {
        needsVirtualTime();
        needsInProcess("thousands of settlements are slow over a network");
        Entity steps = withSessions(Kind.QUEUE);
        steps.send(message("mortal").sessionId("s").timeToLive(Duration.ofSeconds(5)));
        IntStream.range(0, 3_001).forEach(i -> sendInSession(steps, "s", "lasting"));
        var receiver = steps.sessionReceiver("s");
        var locked = receive(receiver, 3_001);
        pass(Duration.ofSeconds(6));

        try (var transaction = client().beginTransaction()) {
            locked.forEach(message -> receiver.abandonMessage(message, Map.of(), transaction));
            transaction.commit();
        }

        expectCounts(steps, 3_000, 0);
    }
}
