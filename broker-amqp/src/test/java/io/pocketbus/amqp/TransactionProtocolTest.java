package io.pocketbus.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

/** Transactions as the .NET SDK and general AMQP clients make them. */
class TransactionProtocolTest extends RawFixture {
    @Test
    void aRefusedSettlementFailsTheCommitAndNothingIsApplied() throws IOException {
        Client client = new Client();
        client.holdOneMessage();
        time.advance(Duration.ofMinutes(1));
        Binary id = client.declare();
        client.send(id);

        assertThat(conditionOf(client.complete(id).getState())).isEqualTo("com.microsoft:message-lock-lost");

        assertThat(conditionOf(client.discharge(id, false))).isEqualTo("com.microsoft:message-lock-lost");
        assertThat(activeCount()).isEqualTo(1);
    }

    @Test
    void aRefusedManagementRequestFailsTheCommitToo() throws IOException {
        Client client = new Client();
        Binary id = client.declare();
        client.send(id);
        client.peer.credit(client.peer.attachReceiver("orders/$management", SenderSettleMode.SETTLED), 1, false);
        byte[] settlement = RawPeer.requestOf(
                Map.of("operation", "com.microsoft:update-disposition"),
                Map.of("lock-tokens", new UUID[] {new UUID(1, 2)}, "disposition-status", "completed"));

        client.peer.transfer(client.peer.attachSender("orders/$management"), settlement, within(id));
        client.peer.expectMessage();

        assertThat(conditionOf(client.discharge(id, false))).isEqualTo("com.microsoft:message-lock-lost");
        assertThat(activeCount()).isZero();
    }

    @Test
    void anotherConnectionsTransactionIsUnknown() throws IOException {
        Client first = new Client();
        Client second = new Client();
        Binary firstId = first.declare();
        Binary secondId = second.declare();

        assertThat(conditionOf(second.send(firstId))).isEqualTo("amqp:transaction:unknown-id");

        assertThat(conditionOf(second.discharge(firstId, false))).isEqualTo("amqp:transaction:unknown-id");
        assertThat(second.discharge(secondId, false)).isInstanceOf(Accepted.class);
        assertThat(activeCount()).isZero();
    }

    @Test
    void aDeliveryStaysUnsettledUntilItsTransactionCommits() throws IOException {
        Client client = new Client();
        client.holdOneMessage();
        Binary undone = client.declare();
        Disposition answer = client.complete(undone);
        assertThat(answer.getSettled()).isFalse();
        assertThat(((TransactionalState) answer.getState()).getOutcome()).isInstanceOf(Accepted.class);
        assertThat(client.discharge(undone, true)).isInstanceOf(Accepted.class);

        Binary kept = client.declare();
        assertThat(client.complete(kept).getSettled()).isFalse();
        client.peer.startTransfer(client.coordinator, dischargeOf(kept, false), false);

        Disposition settlement = client.peer.expect(Disposition.class);
        assertThat(settlement.getRole()).isEqualTo(Role.SENDER);
        assertThat(settlement.getSettled()).isTrue();
        assertThat(client.peer.expect(Disposition.class).getState()).isInstanceOf(Accepted.class);
        assertThat(activeCount()).isZero();
    }

    @Test
    void afterARollbackTheMessageIsSettledOnItsLink() throws IOException {
        Client client = new Client();
        client.holdOneMessage();
        Binary id = client.declare();
        client.complete(id);
        client.discharge(id, true);

        client.peer.send(new Disposition().setRole(Role.RECEIVER).setFirst(0).setState(Accepted.getInstance()));

        assertThat(client.peer.expect(Disposition.class).getSettled()).isTrue();
        assertThat(activeCount()).isZero();
    }

    private static TransactionalState within(Binary id) {
        return new TransactionalState().setTxnId(id);
    }

    private static byte[] dischargeOf(Binary id, boolean rollBack) {
        return RawPeer.encode(new AmqpValue<>(new Discharge().setTxnId(id).setFail(rollBack)));
    }

    private final class Client {
        final RawPeer peer = peer();
        final int coordinator = peer.attach(new Attach()
                .setRole(Role.SENDER)
                .setInitialDeliveryCount(0)
                .setSource(new Source())
                .setTarget(new Coordinator()));

        Client() throws IOException {}

        void holdOneMessage() throws IOException {
            given(1, 1);
            peer.credit(peer.attachReceiver("orders", SenderSettleMode.UNSETTLED), 1, false);
            peer.expectMessage();
        }

        Binary declare() throws IOException {
            return ((Declared) peer.transfer(coordinator, RawPeer.encode(new AmqpValue<>(new Declare())))).getTxnId();
        }

        DeliveryState send(Binary id) throws IOException {
            return peer.transfer(peer.attachSender("orders"), MESSAGE, within(id));
        }

        Disposition complete(Binary id) throws IOException {
            peer.send(new Disposition()
                    .setRole(Role.RECEIVER)
                    .setFirst(0)
                    .setState(within(id).setOutcome(Accepted.getInstance())));
            return peer.expect(Disposition.class);
        }

        DeliveryState discharge(Binary id, boolean rollBack) throws IOException {
            return peer.transfer(coordinator, dischargeOf(id, rollBack));
        }
    }
}
