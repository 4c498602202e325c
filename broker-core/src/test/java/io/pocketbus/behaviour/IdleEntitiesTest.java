package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.FalseRuleFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Entities that delete themselves when nobody uses them. */
class IdleEntitiesTest extends Behaviour {
    private static final Duration IDLE = Duration.ofMinutes(5);

    @OnEachKind
    @Proves("ENT-16")
    void anIdleEntityIsDeletedWithItsMessages(Kind kind) {
        Entity entity = create(kind, o -> o.autoDeleteOnIdle(IDLE));
        entity.send("a");
        expectDeletionAfterIdling(entity::exists);
        assertThrows(MessagingEntityNotFoundException.class, () -> tryToReceive(entity.receiver()));
    }

    @OnEachKind
    @Proves("ENT-16")
    void byDefaultAnEntityStaysForEver(Kind kind) {
        Entity entity = create(kind);
        assertThrows(
                IllegalArgumentException.class, () -> entity.update(o -> o.autoDeleteOnIdle(IDLE.minusSeconds(1))));
        pass(Duration.ofDays(3650));
        assertThat(entity.exists()).isTrue();
    }

    @OnEachKind
    @Proves("ENT-17")
    void receivesPeeksAndUpdatesRestartTheIdleTime(Kind kind) {
        Entity entity = create(kind, o -> o.autoDeleteOnIdle(IDLE));
        passToJustBefore(now().plus(IDLE));
        try (var receiver = entity.receiver()) {
            assertThat(receiver.receiveMessages(1, briefWait())).isEmpty();
        }
        passToJustBefore(now().plus(IDLE));
        assertThat(entity.receiver().peekMessages(1)).isEmpty();
        passToJustBefore(now().plus(IDLE));
        entity.update(o -> o.maxDeliveryCount(3));
        expectDeletionAfterIdling(entity::exists);
    }

    @OnEachKind
    @Proves("ENT-17")
    void anEntityIsNotIdleWhileAReceiverWaits(Kind kind) {
        Entity entity = create(kind, o -> o.autoDeleteOnIdle(IDLE));
        var waiting = listen(entity.receiver());
        pass(IDLE.multipliedBy(3));
        entity.send("a");
        assertThat(bodies(outcome(waiting))).containsExactly("a");
    }

    @Test
    @Proves("ENT-17")
    void aSendKeepsAQueueButNotASubscription() {
        Entity orders = queue("orders", o -> o.autoDeleteOnIdle(IDLE));
        Entity audit = subscription(topic("events"), "audit", o -> o.autoDeleteOnIdle(IDLE));
        Instant deadline = now().plus(IDLE);
        passToJustBefore(deadline);
        orders.send("a");
        audit.send("a");

        passTo(deadline);
        assertThat(orders.exists()).isTrue();
        assertThat(audit.exists()).isFalse();
    }

    @Test
    @Proves("ENT-17")
    void aPendingScheduledMessageKeepsAQueue() {
        Entity orders = queue("orders", o -> o.autoDeleteOnIdle(IDLE));
        Instant due = now().plus(IDLE.multipliedBy(3));
        orders.send(message("later").scheduledEnqueueTime(due));
        passTo(due);
        expect(orders.receiver(), "later");
    }

    @Test
    @Proves("ENT-17")
    void aNewRuleKeepsASubscription() {
        Entity audit = subscription(topic("events"), "audit", o -> o.autoDeleteOnIdle(IDLE));
        passToJustBefore(now().plus(IDLE));
        admin().createRule(audit.name(), "audit", "none", new FalseRuleFilter());
        expectDeletionAfterIdling(audit::exists);
    }

    @Test
    @Proves("ENT-17")
    void sendsAndActivityOnASubscriptionKeepATopic() {
        Entity audit = subscription(topic("events", o -> o.autoDeleteOnIdle(IDLE)), "audit");
        passToJustBefore(now().plus(IDLE));
        audit.send("a");
        passToJustBefore(now().plus(IDLE));
        assertThat(audit.receiver().peekMessages(1)).hasSize(1);
        expectDeletionAfterIdling(() -> admin().topicExists(audit.name()));
    }

    @OnEachKind
    @Proves("ENT-17")
    void aForwardingSourceNeverIdles(Kind kind) {
        String archive = queue("archive").name();
        Entity source = create(kind, o -> o.autoDeleteOnIdle(IDLE).forwardTo(archive));
        pass(IDLE.multipliedBy(3));
        assertThat(source.exists()).isTrue();
    }

    private void expectDeletionAfterIdling(BooleanSupplier exists) {
        Instant deadline = now().plus(IDLE);
        passToJustBefore(deadline);
        assertThat(exists.getAsBoolean()).as("exists just before the deadline").isTrue();
        passTo(deadline);
        assertThat(exists.getAsBoolean()).as("exists at the deadline").isFalse();
    }
}
