package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.SessionCannotBeLockedException;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.admin.EntityStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The session lock: how long it lasts, and each way in which it ends. */
class SessionLockTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("SES-11")
    void receivingAndSettlingDoNotExtendTheLock(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var receiver = steps.sessionReceiver("s");
        Instant end = now().plus(SHORT);
        assertLockedFor(receiver.session().lockedUntil(), SHORT);

        passToJustBefore(end);
        receiver.completeMessage(expect(receiver, "a"));
        assertThrows(SessionCannotBeLockedException.class, () -> steps.sessionReceiver("s"));

        passTo(end);
        assertThat(steps.sessionReceiver("s").session().sessionId()).isEqualTo("s");
    }

    @OnEachKind
    @Proves("SES-11")
    void renewalRestartsTheLockOverTheMessagesAlreadyReceived(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var receiver = steps.sessionReceiver("s");
        var message = expect(receiver, "a");

        passToJustBefore(now().plus(SHORT));
        assertLockedFor(receiver.session().renewLock(), SHORT);
        assertLockedFor(receiver.session().lockedUntil(), SHORT);
        Instant end = now().plus(SHORT);

        passToJustBefore(end);
        receiver.completeMessage(message);
        passTo(end);
        assertThrows(SessionLockLostException.class, () -> receiver.session().renewLock());
    }

    @OnEachKind
    @Proves("SES-12")
    void aSessionsMessageHasATokenButNoLockOfItsOwn(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var receiver = steps.sessionReceiver("s");

        var message = expect(receiver, "a");

        assertThat(message.lockToken()).isNotNull();
        assertThat(message.lockedUntil()).isNull();
        assertThrows(IllegalStateException.class, () -> receiver.renewMessageLock(message));
    }

    @OnEachKind
    @Proves("SES-13")
    void everyCallFailsAfterTheLockExpires(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a", "b");
        var receiver = steps.sessionReceiver("s");
        var message = expect(receiver, "a");

        pass(SHORT);

        assertThrows(SessionLockLostException.class, () -> tryToReceive(receiver));
        assertThrows(SessionLockLostException.class, () -> receiver.completeMessage(message));
        assertThrows(SessionLockLostException.class, () -> receiver.receiveDeferredMessages(List.of(1L)));
        assertThrows(SessionLockLostException.class, () -> receiver.session().getState());
        assertThrows(SessionLockLostException.class, () -> receiver.session().setState(new byte[1]));
        assertThrows(SessionLockLostException.class, () -> receiver.session().renewLock());
    }

    @OnEachKind
    @Proves("SES-13")
    void aWaitingReceiveFailsWhenTheLockExpires(Kind kind) {
        var waiting = withSessions(kind).sessionReceiver("s").receiveMessagesAsync(1, Duration.ofMinutes(1));

        pass(SHORT);

        assertFails(waiting, SessionLockLostException.class);
    }

    @OnEachKind
    @Proves({"SES-13", "SES-15"})
    void aFormerHolderCannotDisturbThePresentOne(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var former = steps.sessionReceiver("s");
        var stale = expect(former, "a");
        pass(SHORT);
        var present = steps.sessionReceiver("s");
        var message = expect(present, "a");

        assertThrows(SessionLockLostException.class, () -> former.completeMessage(stale));
        former.close();

        present.completeMessage(message);
        expectCounts(steps, 0, 0);
    }

    @OnEachKind
    @Proves("SES-14")
    void expiryCountsOnlyDeliveredUnsettledMessages(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "settled", "held", "waiting");
        var receiver = steps.sessionReceiver("s");
        receiver.completeMessage(expectAll(receiver, "settled", "held").get(0));

        pass(SHORT);

        assertThat(expectAll(nextSession(steps), "held", "waiting"))
                .extracting(ServiceBusReceivedMessage::deliveryCount)
                .containsExactly(1, 0);
    }

    @OnEachKind
    @Proves({"SES-14", "LCK-5"})
    void expiryAtTheLastDeliveryDeadLetters(Kind kind) {
        Entity steps = withSessions(kind, o -> o.maxDeliveryCount(1));
        sendInSession(steps, "s", "a", "b");
        expectAll(steps.sessionReceiver("s"), "a", "b");

        pass(SHORT);

        expectCounts(steps, 0, 2);
        expectNoFreeSession(steps);
    }

    @OnEachKind
    @Proves({"SES-14", "SES-9"})
    void expiryHandsTheWholeSessionToAWaitingAccept(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a", "b", "c");
        expectAll(steps.sessionReceiver("s"), "a", "b");
        var accepting = waitingCall(() ->
                steps.receiver(ReceiverOptions.builder().nextAvailableSession().maxWaitTime(Duration.ofMinutes(1))));

        pass(SHORT);

        expectAll(result(accepting), "a", "b", "c");
    }

    @OnEachKind
    @Proves({"SES-14", "DEF-4"})
    void aDeferredMessageStaysDeferredWhenTheLockExpires(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var first = steps.sessionReceiver("s");
        var message = expect(first, "a");
        var numbers = List.of(message.sequenceNumber());
        first.deferMessage(message);
        first.receiveDeferredMessages(numbers);

        pass(SHORT);

        var second = steps.sessionReceiver("s");
        expectNothing(second);
        assertThat(second.receiveDeferredMessages(numbers).get(0).deliveryCount())
                .isEqualTo(2);
    }

    @OnEachKind
    @Proves("SES-15")
    void closingTheReceiverFreesTheSessionAndCountsNothing(Kind kind) {
        Entity steps = withSessions(kind, o -> o.maxDeliveryCount(1));
        sendInSession(steps, "s", "a", "b");
        var receiver = steps.sessionReceiver("s");
        expect(receiver, "a");

        receiver.close();

        assertThat(expectAll(nextSession(steps), "a", "b"))
                .extracting(ServiceBusReceivedMessage::deliveryCount)
                .containsExactly(0, 0);
    }

    @OnEachKind
    @Proves({"SES-15", "RCV-7"})
    void closingTheClientFreesItsSessions(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        try (var other = newClient()) {
            expect(steps.through(other).sessionReceiver("s"), "a");
        }

        assertThat(expect(nextSession(steps), "a").deliveryCount()).isZero();
    }

    @OnEachKind
    @Proves({"SES-13", "LCK-8"})
    void updatingTheEntityTakesTheLockAwayUncounted(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var receiver = steps.sessionReceiver("s");
        var message = expect(receiver, "a");

        steps.update(o -> o.maxDeliveryCount(5));

        assertThrows(SessionLockLostException.class, () -> receiver.completeMessage(message));
        assertThat(expect(nextSession(steps), "a").deliveryCount()).isZero();
    }

    @OnEachKind
    @Proves({"ENT-18", "SES-9"})
    void deletingTheEntityFailsHoldersAndWaitingAccepts(Kind kind) {
        needsInProcess("the calls must be waiting before the deletion");
        Entity steps = withSessions(kind);
        var holder = steps.sessionReceiver("s");
        var receiving = holder.receiveMessagesAsync(1, PATIENCE);
        var accepting = waitingCall(() -> nextSession(steps));

        steps.delete();

        assertFails(receiving, MessagingEntityNotFoundException.class);
        assertFails(accepting, MessagingEntityNotFoundException.class);
        assertThrows(ServiceBusException.class, () -> holder.session().renewLock());
    }

    @Test
    @Proves({"ENT-18", "SES-17"})
    void aRecreatedEntityKnowsNeitherTheHolderNorTheState() {
        Entity old = withSessions(Kind.QUEUE);
        var former = old.sessionReceiver("s");
        former.session().setState(new byte[] {1});
        old.delete();
        Entity steps = withSessions(Kind.QUEUE);
        sendInSession(steps, "s", "a");

        assertThrows(ServiceBusException.class, () -> tryToReceive(former));
        var present = steps.sessionReceiver("s");
        assertThat(present.session().getState()).isNull();
        expect(present, "a");
    }

    @OnEachKind
    @Proves({"ENT-13", "ENT-15", "SES-9"})
    void disablingTheEntityFailsHoldersAndAcceptsButKeepsTheSession(Kind kind) {
        needsInProcess("the calls must be waiting before the update");
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var holder = steps.sessionReceiver("s");
        expect(holder, "a");
        var receiving = holder.receiveMessagesAsync(1, PATIENCE);
        var accepting = waitingCall(() -> nextSession(steps));

        steps.update(o -> o.status(EntityStatus.RECEIVE_DISABLED));

        assertFails(receiving, ServiceBusException.class);
        assertFails(accepting, MessagingEntityDisabledException.class);
        assertThrows(MessagingEntityDisabledException.class, () -> steps.sessionReceiver("s"));

        steps.update(o -> o.status(EntityStatus.ACTIVE));
        assertThat(expect(nextSession(steps), "a").deliveryCount()).isZero();
    }
}
