package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageAlreadySettledException;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusReceivedMessage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The four outcomes of a delivery, and the moves that are not allowed. */
class SettlementTest extends Behaviour {
    @OnEachKind
    @Proves("SET-1")
    void onlyCompletionConsumesAMessage(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("completed", "abandoned", "deferred", "dead");
        var receiver = entity.receiver();
        var held = receive(receiver, 4);
        receiver.completeMessage(held.get(0));
        receiver.abandonMessage(held.get(1));
        receiver.deferMessage(held.get(2));
        receiver.deadLetterMessage(held.get(3));
        pass(SHORT);

        assertThat(bodies(entity.receiver().peekMessages(10))).containsExactly("abandoned", "deferred");
        expectCounts(entity, 2, 1);
    }

    @OnEachKind
    @Proves("SET-2")
    void anAbandonedMessageGoesAtOnceToAReceiverThatWaits(Kind kind) {
        Entity entity = create(kind);
        entity.send("a");
        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        var waiting = listen(entity.receiver());

        receiver.abandonMessage(message);
        assertThat(bodies(outcome(waiting))).containsExactly("a");
    }

    @OnEachKind
    @Proves("SET-3")
    void deadLetteringRecordsAReasonAndDescriptionOnlyIfGiven(Kind kind) {
        Entity entity = create(kind);
        entity.send("explained", "bare");
        var receiver = entity.receiver();
        receiver.deadLetterMessage(expect(receiver, "explained"), "Broken", "No such customer");
        receiver.deadLetterMessage(expect(receiver, "bare"));

        assertThat(expectAll(entity.deadLetterReceiver(), "explained", "bare"))
                .extracting(
                        ServiceBusReceivedMessage::deadLetterReason,
                        ServiceBusReceivedMessage::deadLetterErrorDescription)
                .containsExactly(tuple("Broken", "No such customer"), tuple(null, null));
    }

    @Test
    @Proves("SET-3")
    void reasonAndDescriptionHoldAtMost4096Characters() {
        Entity orders = queue("orders");
        orders.send("a");
        var receiver = orders.receiver();
        var message = expect(receiver, "a");
        String longest = "x".repeat(4096);

        assertThrows(IllegalArgumentException.class, () -> receiver.deadLetterMessage(message, longest + "x", "d"));
        assertThrows(IllegalArgumentException.class, () -> receiver.deadLetterMessage(message, "r", longest + "x"));
        receiver.deadLetterMessage(message, longest, longest);
        assertThat(expect(orders.deadLetterReceiver(), "a").deadLetterReason()).isEqualTo(longest);
    }

    @OnEachKind
    @Proves("SET-4")
    void abandonDeferAndDeadLetterCanChangeProperties(Kind kind) {
        Entity entity = create(kind);
        entity.send(message("a").applicationProperty("kept", 1).applicationProperty("step", "sent"));
        var receiver = entity.receiver();

        receiver.abandonMessage(expect(receiver, "a"), Map.of("step", "abandoned", "added", 2));
        var abandoned = expect(receiver, "a");
        assertThat(abandoned.applicationProperties())
                .containsOnly(entry("kept", 1), entry("step", "abandoned"), entry("added", 2));

        receiver.deferMessage(abandoned, Map.of("step", "deferred"));
        var deferred = receiver.receiveDeferredMessages(List.of(abandoned.sequenceNumber()))
                .get(0);
        assertThat(deferred.applicationProperties()).containsEntry("step", "deferred");

        receiver.deadLetterMessage(deferred, "Broken", null, Map.of("step", "dead"));
        assertThat(expect(entity.deadLetterReceiver(), "a").applicationProperties())
                .contains(entry("kept", 1), entry("step", "dead"), entry("added", 2));
    }

    @OnEachKind
    @Proves("SET-5")
    void nothingCanBeDoneWithAMessageWhoseLockEnded(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        var receiver = entity.receiver();
        var stale = expect(receiver, "a");
        pass(SHORT);

        Move.assertAllFail(MessageLockLostException.class, receiver, stale);
        assertThat(expect(receiver, "a").deliveryCount()).isEqualTo(1);
    }

    @Test
    @Proves("SET-5")
    void anOldDeliveryCannotSettleTheNextOne() {
        Entity orders = queue("orders", o -> o.lockDuration(SHORT));
        orders.send("a");
        var receiver = orders.receiver();
        var stale = expect(receiver, "a");
        pass(SHORT);
        var fresh = expect(receiver, "a");

        Move.assertAllFail(MessageLockLostException.class, receiver, stale);
        receiver.completeMessage(fresh);
        expectCounts(orders, 0, 0);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "RENEW")
    @Proves("SET-6")
    void aDeliveryIsSettledOnlyOnce(Move settlement) {
        Entity orders = queue("orders");
        orders.send("a");
        var receiver = orders.receiver();
        var message = expect(receiver, "a");
        settlement.make(receiver, message);
        Move.assertAllFail(MessageAlreadySettledException.class, receiver, message);
    }

    @Test
    @Proves("SET-7")
    void aMessageReceivedAndDeletedCannotBeSettled() {
        Entity orders = queue("orders");
        orders.send("a");
        var receiver = orders.deletingReceiver();
        Move.assertAllFail(IllegalStateException.class, receiver, expect(receiver, "a"));
        expectCounts(orders, 0, 0);
    }

    @Test
    @Proves("SET-8")
    void aClosedReceiverSettlesNothing() {
        Entity orders = queue("orders");
        orders.send("a");
        var receiver = orders.receiver();
        var message = expect(receiver, "a");
        receiver.close();

        Move.assertAllFail(IllegalStateException.class, receiver, message);
        expectCounts(orders, 1, 0);
        expectNothing(orders.receiver());
    }
}
