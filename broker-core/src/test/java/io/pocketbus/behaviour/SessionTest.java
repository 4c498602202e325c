package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.SessionCannotBeLockedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Accepting sessions and receiving from them. */
class SessionTest extends FeatureBehaviour {
    @Test
    @Proves({"SES-2", "DLQ-13"})
    void onlySessionSubscriptionsDeadLetterAMessageWithoutASessionId() {
        Entity ordered = withSessions(Kind.SUBSCRIPTION);
        Entity plain = subscription(ordered.name(), "plain");

        plain.send("a");

        expect(plain.receiver(), "a");
        expect(ordered.deadLetterReceiver(), "a");
        expectCounts(ordered, 0, 1);
    }

    @OnEachKind
    @Proves("SES-3")
    void aPlainEntityCarriesASessionIdAndIgnoresIt(Kind kind) {
        Entity plain = create(kind);
        sendInSession(plain, "s", "a", "b");
        var receiver = plain.receiver();

        assertThat(expect(receiver, "a").sessionId()).isEqualTo("s");
        expect(plain.receiver(), "b");
        assertThat(receiver.session()).isNull();
    }

    @OnEachKind
    @Proves("SES-4")
    void aPlainReceiveFromASessionEntityIsNotAllowed(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");

        assertNotAllowed(() -> tryToReceive(steps.receiver()));
        assertNotAllowed(() -> tryToReceive(steps.deletingReceiver()));
    }

    @OnEachKind
    @Proves("SES-4")
    void aSessionReceiverOnAPlainEntityIsNotAllowed(Kind kind) {
        Entity plain = create(kind);

        assertNotAllowed(() -> plain.sessionReceiver("s"));
        assertNotAllowed(() -> nextSession(plain));
    }

    @OnEachKind
    @Proves("SES-5")
    void anInterleavedStreamIsSplitAmongTheHolders(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "a", "a1");
        sendInSession(steps, "b", "b1");
        sendInSession(steps, "c", "nobody holds this");
        var a = steps.sessionReceiver("a");
        var b = steps.sessionReceiver("b");
        sendInSession(steps, "b", "b2");
        sendInSession(steps, "a", "a2");

        expectAll(a, "a1", "a2");
        expectAll(b, "b1", "b2");
        expectNothing(a);
        expectCounts(steps, 5, 0);
    }

    @Test
    @Proves({"SES-5", "SND-2"})
    void eachSubscriptionHasItsOwnSessions() {
        Entity first = withSessions(Kind.SUBSCRIPTION);
        Entity second = subscription(first.name(), "second", o -> o.requiresSession(true));
        sendInSession(first, "s", "a");

        expect(first.sessionReceiver("s"), "a");
        expect(second.sessionReceiver("s"), "a");
    }

    @OnEachKind
    @Proves({"SES-5", "RCV-3"})
    void aSessionCanBeReadInReceiveAndDeleteMode(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");

        expect(
                steps.receiver(
                        ReceiverOptions.builder().sessionId("s").receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)),
                "a");

        expectCounts(steps, 0, 0);
        assertThrows(SessionCannotBeLockedException.class, () -> steps.sessionReceiver("s"));
    }

    @OnEachKind
    @Proves("SES-6")
    void aHeldSessionCannotBeAcceptedAgain(Kind kind) {
        Entity steps = withSessions(kind);
        var holder = steps.sessionReceiver("s");
        sendInSession(steps, "s", "a");

        assertThrows(
                SessionCannotBeLockedException.class,
                () -> steps.through(newClient()).sessionReceiver("s"));
        expectNoFreeSession(steps);
        expect(holder, "a");
    }

    @OnEachKind
    @Proves({"SES-7", "SES-5"})
    void anEmptySessionCanBeAcceptedAndWaitedOn(Kind kind) {
        Entity steps = withSessions(kind);
        var waiting = steps.sessionReceiver("s").receiveMessagesAsync(1, PATIENCE);

        sendInSession(steps, "other", "not this");
        sendInSession(steps, "s", "a");

        assertThat(bodies(result(waiting))).containsExactly("a");
    }

    @OnEachKind
    @Proves("SES-8")
    void nextAvailableGivesEachFreeSessionOnce(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "a", "1", "2");
        sendInSession(steps, "b", "3");

        assertThat(List.of(nextSession(steps), nextSession(steps)))
                .extracting(receiver -> receiver.session().sessionId())
                .containsExactlyInAnyOrder("a", "b");
        expectNoFreeSession(steps);
    }

    @OnEachKind
    @Proves("SES-8")
    void deferredMessagesScheduledMessagesAndStateMakeNoSessionAvailable(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "deferred");
        schedule(steps, message("scheduled").sessionId("s"), now().plus(Duration.ofHours(1)));
        try (var receiver = steps.sessionReceiver("s")) {
            receiver.deferMessage(expect(receiver, "deferred"));
            receiver.session().setState(new byte[] {1});
        }

        expectNoFreeSession(steps);
    }

    @OnEachKind
    @Proves("SES-8")
    void aSessionThatIsNeverFinishedStarvesNoOther(Kind kind) {
        needsInProcess("Azure leaves the choice of session open");
        Entity steps = withSessions(kind);
        List.of("a", "b", "c").forEach(id -> sendInSession(steps, id, "never settled"));

        List<String> accepted = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            try (var receiver = nextSession(steps)) {
                accepted.add(receiver.session().sessionId());
            }
        }

        assertThat(accepted).containsExactlyInAnyOrder("a", "b", "c");
    }

    @OnEachKind
    @Proves("SES-9")
    void nextAvailableWaitsForAMessageToArrive(Kind kind) {
        Entity steps = withSessions(kind);
        var accepting = waitingCall(() -> nextSession(steps));

        sendInSession(steps, "s", "a");

        expect(result(accepting), "a");
    }

    @OnEachKind
    @Proves("SES-9")
    void nextAvailableTimesOutAfterTheReceiversMaxWaitTime(Kind kind) {
        needsInProcess("the time-out must follow virtual time");
        Entity steps = withSessions(kind);
        Duration wait = Duration.ofMinutes(1);
        Instant deadline = now().plus(wait);
        var accepting = waitingCall(() ->
                steps.receiver(ReceiverOptions.builder().nextAvailableSession().maxWaitTime(wait)));

        passToJustBefore(deadline);
        assertThat(accepting).isNotDone();

        passTo(deadline);
        assertFails(accepting, OperationTimeoutException.class);
    }

    @OnEachKind
    @Proves("SES-9")
    void anAcceptThatTimedOutTakesNoLaterSession(Kind kind) {
        needsInProcess("a remote broker may not yet know of the time-out");
        Entity steps = withSessions(kind);
        expectNoFreeSession(steps);

        sendInSession(steps, "s", "a");

        expect(steps.sessionReceiver("s"), "a");
    }

    @OnEachKind
    @Proves("SES-10")
    void severalMessagesMayBeUnsettledAndAnAbandonedOneComesNext(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a", "b", "c");
        var receiver = steps.sessionReceiver("s");
        var held = expectAll(receiver, "a", "b");

        receiver.completeMessage(held.get(1));
        receiver.abandonMessage(held.get(0));

        assertThat(expectAll(receiver, "a", "c"))
                .extracting(ServiceBusReceivedMessage::deliveryCount)
                .containsExactly(1, 0);
    }

    @OnEachKind
    @Proves({"SES-16", "DLQ-13", "DLQ-14"})
    void theSessionGoesOnAfterAPoisonMessageWhichLosesItsPlace(Kind kind) {
        Entity steps = withSessions(kind, o -> o.maxDeliveryCount(2));
        sendInSession(steps, "s", "poison", "b", "c");
        var receiver = steps.sessionReceiver("s");

        receiver.abandonMessage(expect(receiver, "poison"));
        receiver.abandonMessage(expect(receiver, "poison"));
        expect(receiver, "b");

        var dead = expect(steps.deadLetterReceiver(), "poison");
        assertThat(dead.deadLetterReason()).isEqualTo("MaxDeliveryCountExceeded");
        steps.sender().sendMessage(dead.toMessage());
        expectAll(receiver, "c", "poison");
    }

    @OnEachKind
    @Proves("DLQ-13")
    void aDeadLetterOfASessionHasAnOrdinaryLock(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var holder = steps.sessionReceiver("s");
        holder.deadLetterMessage(expect(holder, "a"));
        var receiver = steps.deadLetterReceiver();

        var dead = expect(receiver, "a");

        assertThat(dead.sessionId()).isEqualTo("s");
        assertLockedFor(receiver.renewMessageLock(dead), SHORT);
        receiver.completeMessage(dead);
        expectCounts(steps, 0, 0);
    }

    @OnEachKind
    @Proves("SES-19")
    void onlyTheHolderReceivesASessionsDeferredMessage(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var first = steps.sessionReceiver("s");
        var message = expect(first, "a");
        first.deferMessage(message);
        first.close();
        var numbers = List.of(message.sequenceNumber());

        assertThrows(
                MessageNotFoundException.class,
                () -> steps.sessionReceiver("other").receiveDeferredMessages(numbers));
        assertNotAllowed(() -> steps.receiver().receiveDeferredMessages(numbers));

        var second = steps.sessionReceiver("s");
        second.completeMessage(second.receiveDeferredMessages(numbers).get(0));
        expectCounts(steps, 0, 0);
    }

    @OnEachKind
    @Proves("PEEK-6")
    void aPlainReceiverPeeksEverySessionAndASessionReceiverItsOwn(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "a", "a1");
        sendInSession(steps, "b", "b1");
        sendInSession(steps, "a", "a2");
        var holder = steps.sessionReceiver("a");
        expect(holder, "a1");
        expectCounts(steps, 3, 0);

        assertThat(bodies(steps.receiver().peekMessages(10))).containsExactly("a1", "b1", "a2");
        assertThat(bodies(holder.peekMessages(1))).containsExactly("a1");
        assertThat(bodies(holder.peekMessages(10))).containsExactly("a2");
    }

    @OnEachKind
    @Proves("ENT-10")
    void sessionsCannotBeTurnedOff(Kind kind) {
        Entity steps = withSessions(kind);

        assertThrows(IllegalArgumentException.class, () -> steps.update(o -> o.requiresSession(false)));

        assertThat(steps.options().requiresSession()).isTrue();
    }

    @OnEachKind
    @Proves("SES-20")
    void sessionIdsIgnoreCaseAndArriveAsTheyWereSent(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "Order-1", "a");
        sendInSession(steps, "order-1", "b");

        var received = expectAll(steps.sessionReceiver("ORDER-1"), "a", "b");

        assertThat(received).extracting(ServiceBusReceivedMessage::sessionId).containsExactly("Order-1", "order-1");
        assertThrows(SessionCannotBeLockedException.class, () -> steps.sessionReceiver("order-1"));
    }

    @Test
    @Proves({"SES-20", "PAR-6"})
    void sessionIdsThatDifferInCaseShareAPartitionAndABatch() {
        Entity steps = queue("steps", o -> o.requiresSession(true).enablePartitioning(true));
        steps.sender()
                .sendMessages(List.of(
                        message("a").sessionId("Ab").build(),
                        message("b").sessionId("aB").build()));
        sendInSession(steps, "AB", "c");

        var received = expectAll(steps.sessionReceiver("ab"), "a", "b", "c");

        assertThat(received.stream()
                        .map(message -> message.sequenceNumber() >>> 48)
                        .distinct())
                .hasSize(1);
    }

    @Test
    @Proves({"SES-20", "PEEK-6"})
    void aSessionsScheduledMessagesArePeekedInAnyCase() {
        Entity steps = withSessions(Kind.QUEUE);
        schedule(steps, message("later").sessionId("A"), now().plus(Duration.ofHours(1)));

        assertThat(bodies(steps.sessionReceiver("a").peekMessages(10))).containsExactly("later");
    }
}
