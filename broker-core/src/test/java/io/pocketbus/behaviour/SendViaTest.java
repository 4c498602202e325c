package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.Dialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Transactions that settle on one entity and send to others through it. */
class SendViaTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("TXN-7")
    void aSettlementAndSendsToOtherEntitiesCommitTogether(Kind kind) {
        Entity via = create(kind);
        Entity replies = queue("replies");
        Entity news = subscription(topic("news"), "all");

        relay(via, true, replies, news);

        expect(replies.receiver(), "reply");
        expect(news.receiver(), "reply");
        eventually(() -> assertThat(via.counts().total()).isZero());
    }

    @OnEachKind
    @Proves({"TXN-7", "TXN-2"})
    void theyRollBackTogether(Kind kind) {
        Entity via = create(kind);
        Entity replies = queue("replies");

        relay(via, false, replies);

        expectNothing(replies.receiver());
        expectCounts(via, 1, 0);
    }

    @Test
    @Proves("TXN-7")
    void settlingAnywhereButOnTheFirstEntityUsedIsNotAllowed() {
        Entity first = queue("first");
        Entity second = queue("second");
        second.send("a");
        var client = crossEntityClient();
        first.through(client).send("makes this the via entity");

        try (var transaction = client.beginTransaction()) {
            assertNotAllowed(() -> {
                var receiver = second.through(client).receiver();
                receiver.completeMessage(expect(receiver, "a"), transaction);
            });
        }

        expectCounts(second, 1, 0);
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    @Proves("TXN-8")
    void aFailedTransferGoesToTheViaEntitysTransferDeadLetterQueue(Dialect dialect) {
        needs(dialect);
        Entity via = queue("via");
        Entity disabled = queue("disabled", o -> o.status(EntityStatus.SEND_DISABLED));
        Entity working = queue("working");

        relay(via, true, disabled, working);

        expect(via.transferDeadLetterReceiver(), "reply");
        expect(working.receiver(), "reply");
        expectCounts(via, 0, 0);
        assertThat(disabled.counts().total()).isZero();
    }

    @Test
    @Proves("TXN-8")
    void aSubscriptionAsTheViaEntityKeepsItsFailedTransfers() {
        Entity via = create(Kind.SUBSCRIPTION);

        relay(via, true, queue("disabled", o -> o.status(EntityStatus.SEND_DISABLED)));

        expect(via.transferDeadLetterReceiver(), "reply");
    }

    @Test
    @Proves("TXN-8")
    void aTransferToAFullQueueFails() {
        Entity via = queue("via");
        Entity full = queue("full");
        fill(full);

        relay(via, true, full);

        expect(via.transferDeadLetterReceiver(), "reply");
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    @Proves({"TXN-7", "FWD-6"})
    void theTransferIsAHop(Dialect dialect) {
        needs(dialect);
        Entity end = queue("end");
        Entity fourth = queue("fourth", o -> o.forwardTo(end.name()));
        Entity third = queue("third", o -> o.forwardTo(fourth.name()));
        Entity second = queue("second", o -> o.forwardTo(third.name()));
        Entity first = queue("first", o -> o.forwardTo(second.name()));

        relay(queue("via"), true, first);

        expect(failedForwards(fourth, dialect), "reply");
        expectNothing(end.receiver());
    }

    /** Completes a request on the via entity and sends a reply to each destination, in one transaction. */
    private void relay(Entity via, boolean commit, Entity... destinations) {
        via.send("request");
        var client = crossEntityClient();
        var receiver = via.through(client).receiver();
        var request = expect(receiver, "request");
        try (var transaction = client.beginTransaction()) {
            receiver.completeMessage(request, transaction);
            for (Entity destination : destinations) {
                destination
                        .through(client)
                        .sender()
                        .sendMessage(message("reply").build(), transaction);
            }
            if (commit) {
                transaction.commit();
            }
        }
    }

    private ServiceBusClient crossEntityClient() {
        return newClient(ClientOptions.builder().crossEntityTransactions(true).build());
    }
}
