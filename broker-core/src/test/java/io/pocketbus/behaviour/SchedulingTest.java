package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Messages that are sent now and enqueued later. */
class SchedulingTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("SCH-1")
    void eitherWayOfSchedulingHidesAMessageUntilItsTimeAndEnqueuesItOnce(Kind kind) {
        Entity orders = create(kind);
        Instant due = soon();
        orders.send(message("by property").scheduledEnqueueTime(due));
        schedule(orders, message("by call"), due);
        var receiver = orders.deletingReceiver();

        passToJustBefore(due);
        expectNothing(receiver);
        expectScheduled(orders, 2);
        expectCounts(orders, 0, 0);

        passTo(due);
        expectAll(receiver, "by property", "by call");
        expectScheduled(orders, 0);

        pass(SHORT);
        expectNothing(receiver);
    }

    @OnEachKind
    @Proves("SCH-1")
    void aWaitingReceiverWakesAtTheInstant(Kind kind) {
        Entity orders = create(kind);
        Instant due = soon();
        var waiting = orders.receiver().receiveMessagesAsync(1, Duration.ofMinutes(1));
        schedule(orders, message("a"), due);

        passToJustBefore(due);
        assertThat(waiting).isNotDone();

        passTo(due);
        assertThat(bodies(result(waiting))).containsExactly("a");
    }

    @Test
    @Proves({"SCH-2", "PEEK-3"})
    void aQueueShowsScheduledMessagesUnderTheirNumbers() {
        Entity orders = queue("orders");

        var numbers = orders.sender()
                .scheduleMessages(List.of(message("a").build(), message("b").build()), soon());

        assertThat(orders.receiver().peekMessages(10))
                .extracting(
                        ServiceBusReceivedMessage::bodyAsString,
                        ServiceBusReceivedMessage::sequenceNumber,
                        ServiceBusReceivedMessage::state)
                .containsExactly(
                        tuple("a", numbers.get(0), ServiceBusMessageState.SCHEDULED),
                        tuple("b", numbers.get(1), ServiceBusMessageState.SCHEDULED));
    }

    @Test
    @Proves({"PEEK-3", "SCH-8"})
    void aSubscriptionShowsNoScheduledMessages() {
        Entity audit = create(Kind.SUBSCRIPTION);

        schedule(audit, message("a"), soon());

        assertThat(audit.receiver().peekMessages(10)).isEmpty();
        assertThat(audit.counts().total()).isZero();
    }

    @Test
    @Proves({"SCH-2", "DEF-6"})
    void aScheduledMessageCannotBeReceivedByItsNumber() {
        Entity orders = queue("orders");
        long number = schedule(orders, message("a"), soon());

        assertThrows(MessageNotFoundException.class, () -> orders.receiver().receiveDeferredMessages(List.of(number)));
    }

    @Test
    @Proves("SCH-3")
    void activationAppendsTheMessageWithANewNumberAndTime() {
        Entity orders = queue("orders");
        Instant due = soon();
        assertThat(schedule(orders, message("scheduled"), due)).isEqualTo(1);
        orders.send("ordinary");

        passTo(due.plus(SHORT));

        var activated = expectAll(orders.receiver(), "ordinary", "scheduled").get(1);
        assertThat(activated.sequenceNumber()).isEqualTo(3);
        assertThat(activated.state()).isEqualTo(ServiceBusMessageState.ACTIVE);
        assertTime(activated.enqueuedTime(), due);
        assertThat(activated.scheduledEnqueueTime()).isEqualTo(due);
        assertThat(orders.receiver().peekMessages(10)).hasSize(2);
    }

    @OnEachKind
    @Proves("SCH-4")
    void cancellingJustBeforeActivationDeletesTheMessage(Kind kind) {
        Entity orders = create(kind);
        Instant due = soon();
        long number = schedule(orders, message("cancelled"), due);
        schedule(orders, message("kept"), due);

        passToJustBefore(due);
        orders.sender().cancelScheduledMessages(List.of(number));
        expectScheduled(orders, 1);

        passTo(due);
        expect(orders.receiver(), "kept");
    }

    @OnEachKind
    @Proves({"SCH-4", "SCH-5"})
    void cancellingAtActivationIsTooLate(Kind kind) {
        Entity orders = create(kind);
        Instant due = soon();
        long number = schedule(orders, message("a"), due);

        passTo(due);

        assertThrows(MessageNotFoundException.class, () -> orders.sender().cancelScheduledMessages(List.of(number)));
        expect(orders.receiver(), "a");
    }

    @OnEachKind
    @Proves("SCH-5")
    void onlyAScheduledMessagesNumberCanBeCancelled(Kind kind) {
        Entity orders = create(kind);
        orders.send("ordinary");
        long number = schedule(orders, message("scheduled"), soon());
        var sender = orders.sender();

        sender.cancelScheduledMessages(List.of());
        assertThrows(MessageNotFoundException.class, () -> sender.cancelScheduledMessages(List.of(1L)));
        assertThrows(MessageNotFoundException.class, () -> sender.cancelScheduledMessages(List.of(number, 99L)));

        expectScheduled(orders, 1);
        expect(orders.receiver(), "ordinary");
    }

    @OnEachKind
    @Proves("SCH-6")
    void aTimeThatIsNotInTheFutureMeansNow(Kind kind) {
        Entity orders = create(kind);

        orders.send(message("past")
                .scheduledEnqueueTime(now().minus(Duration.ofDays(1)))
                .timeToLive(Duration.ofHours(1)));
        schedule(orders, message("present"), now());

        assertTime(expectAll(orders.receiver(), "past", "present").get(0).enqueuedTime(), now());
    }

    @OnEachKind
    @Proves("SCH-6")
    void messagesActivateByTimeAndThenInSendOrder(Kind kind) {
        Entity orders = create(kind);
        Instant due = soon();
        schedule(orders, message("later"), due.plusSeconds(1));
        List.of("a", "b", "c", "d").forEach(body -> schedule(orders, message(body), due));

        passTo(due.plusSeconds(1));

        expectAll(orders.receiver(), "a", "b", "c", "d", "later");
    }

    @OnEachKind
    @Proves("SCH-1")
    void aMessageCanBeScheduledForTheEndOfTheCalendar(Kind kind) {
        Entity orders = create(kind);

        schedule(orders, message("a"), Instant.parse("9999-12-31T00:00:00Z"));

        expectNothing(orders.receiver());
        expectScheduled(orders, 1);
    }

    @OnEachKind
    @Proves("SCH-7")
    void aMessageOverOneMegabyteCanBeScheduledOnlyByTheProperty(Kind kind) {
        needs(Tier.PREMIUM);
        Entity orders = sendingTo(kind, o -> o.maxMessageSizeInKilobytes(2048));

        assertThrows(MessageSizeExceededException.class, () -> schedule(orders, ofSize(MB + 1), soon()));
        orders.send(ofSize(MB + 1).scheduledEnqueueTime(soon()));

        expectScheduled(orders, 1);
    }

    @Test
    @Proves("SCH-8")
    void aTopicAppliesTheRulesOfTheMomentOfActivation() {
        Entity early = subscription(topic("events"), "early");
        Instant due = soon();
        schedule(early, message("a"), due);

        admin().deleteRule(early.name(), "early", "$Default");
        Entity late = subscription(early.name(), "late");
        passTo(due);

        expect(late.receiver(), "a");
        expectNothing(early.receiver());
    }

    @Test
    @Proves("SCH-8")
    void aDisabledTopicDeliversNoScheduledMessage() {
        Entity audit = create(Kind.SUBSCRIPTION);
        Instant due = soon();
        schedule(audit, message("a"), due);

        setTopicStatus(audit.name(), EntityStatus.DISABLED);
        passTo(due);

        expectNothing(audit.receiver());
    }

    @Test
    @Proves({"SCH-8", "TTL-8"})
    void beingHeldUpByADisabledTopicDoesNotLengthenATimeToLive() {
        Entity audit = create(Kind.SUBSCRIPTION);
        Instant due = soon();
        schedule(audit, message("brief").timeToLive(SHORT), due);
        schedule(audit, message("lasting"), due);

        setTopicStatus(audit.name(), EntityStatus.DISABLED);
        passTo(due.plus(SHORT).plus(SHORT));
        setTopicStatus(audit.name(), EntityStatus.ACTIVE);

        var receiver = audit.receiver();
        expect(receiver, "lasting");
        expectNothing(receiver);
    }

    @Test
    @Proves({"SCH-1", "ENT-13"})
    void aDisabledQueueKeepsItsScheduledMessages() {
        Entity orders = queue("orders");
        Instant due = soon();
        schedule(orders, message("a"), due);

        orders.update(o -> o.status(EntityStatus.DISABLED));
        passTo(due);
        orders.update(o -> o.status(EntityStatus.ACTIVE));

        expect(orders.receiver(), "a");
    }

    @Test
    @Proves({"SCH-1", "ENT-18"})
    void aRecreatedQueueGetsNoneOfTheOldScheduledMessages() {
        Entity old = queue("orders");
        Instant due = soon();
        schedule(old, message("a"), due);
        old.delete();
        Entity orders = queue("orders");

        passTo(due);

        expectNothing(orders.receiver());
    }

    @OnEachKind
    @Proves("TTL-8")
    void fiveMinutesAheadWithTenToLiveExpiresInFifteen(Kind kind) {
        Entity orders = create(kind);
        Instant start = now();
        Instant end = start.plus(Duration.ofMinutes(15));
        schedule(orders, message("a").timeToLive(Duration.ofMinutes(10)), start.plus(Duration.ofMinutes(5)));
        var receiver = orders.receiver();

        passToJustBefore(end);
        var message = expect(receiver, "a");
        assertTime(message.expiresAt(), end);
        receiver.abandonMessage(message);

        passTo(end);
        expectNothing(receiver);
    }

    @OnEachKind
    @Proves("TTL-8")
    void aMessageDoesNotExpireWhileItIsScheduled(Kind kind) {
        Entity orders = create(kind, o -> o.defaultMessageTimeToLive(SHORT));
        Instant due = soon().plus(SHORT);
        schedule(orders, message("a"), due);

        passToJustBefore(due);
        expectNothing(orders.receiver());

        passTo(due);
        expect(orders.receiver(), "a");
    }

    @OnEachKind
    @Proves({"SCH-3", "SES-10"})
    void anActivatedMessageJoinsTheBackOfItsSession(Kind kind) {
        Entity steps = withSessions(kind);
        Instant due = soon();
        schedule(steps, message("scheduled").sessionId("s"), due);
        sendInSession(steps, "s", "ordinary");

        passTo(due);

        expectAll(nextSession(steps), "ordinary", "scheduled");
    }

    @Test
    @Proves({"SCH-1", "SES-1"})
    void aScheduledMessageWithoutASessionIdEndsAsADeadLetter() {
        needs(Dialect.DOCUMENTED);
        Entity steps = withSessions(Kind.QUEUE);
        Instant due = soon();
        schedule(steps, message("a"), due);

        passTo(due);

        expect(steps.deadLetterReceiver(), "a");
        assertThat(steps.counts().total()).isEqualTo(1);
    }

    /** Whole seconds, which every back end can carry. */
    private Instant soon() {
        return Instant.ofEpochSecond(now().plus(SHORT).getEpochSecond());
    }
}
