package io.pocketbus.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

/** What an attach asks for is served or refused, and never ignored. */
class ReceiverAttachTest extends RawFixture {
    private static final Symbol ENTITY_TYPE = Symbol.valueOf("com.microsoft:entity-type");

    @Test
    void anUnknownDistributionModeOrFilterIsRefusedAndConsumesNothing() throws IOException {
        given(1, 1);
        RawPeer peer = peer();
        Object filter = new UnknownDescribedType(UnsignedLong.valueOf(7), "colour = 'red'");

        for (Source source : List.of(
                new Source().setDistributionMode(Symbol.valueOf("sample")),
                new Source().setFilter(Map.of(Symbol.valueOf("example:filter"), filter)))) {
            int link = peer.attach(
                    RawPeer.receiverOf(source.setAddress("orders")).setSenderSettleMode(SenderSettleMode.SETTLED));
            peer.credit(link, 1, false);

            assertRefused(peer, "amqp:not-implemented");
        }
        assertThat(activeCount()).isEqualTo(1);
    }

    @Test
    void aBrowserDoesNotDeleteWhatItBrowses() throws IOException {
        given(1, 1);
        RawPeer peer = peer();
        Source copying = new Source().setAddress("orders").setDistributionMode(Symbol.valueOf("copy"));

        peer.credit(peer.attach(RawPeer.receiverOf(copying).setSenderSettleMode(SenderSettleMode.SETTLED)), 1, false);

        assertThat(peer.transfer(peer.attachSender("orders"), MESSAGE)).isInstanceOf(Accepted.class);
        assertThat(activeCount()).isEqualTo(2);
    }

    @Test
    void theAnswerStatesOnlyWhatIsInForce() throws IOException {
        RawPeer peer = peer();

        peer.attach(
                RawPeer.receiverOf(new Source().setAddress("orders").setDurable(TerminusDurability.UNSETTLED_STATE)));

        Source answer = peer.expect(Attach.class).getSource();
        assertThat(answer.getAddress()).isEqualTo("orders");
        assertThat(answer.getDurable()).isEqualTo(TerminusDurability.NONE);
    }

    @Test
    void aReceiverMustBeOfTheKindOfItsEntity() throws IOException {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        RawPeer peer = peer();
        Map<String, Integer> wrongTypes =
                Map.of("events/subscriptions/audit", 0, "events/subscriptions/audit/$deadletterqueue", 0, "orders", 2);

        for (var wrong : wrongTypes.entrySet()) {
            peer.attach(RawPeer.receiverOf(new Source().setAddress(wrong.getKey()))
                    .setProperties(Map.of(ENTITY_TYPE, wrong.getValue())));

            assertRefused(peer, "amqp:not-allowed");
        }
    }

    @Test
    void aMessageLargerThanTheReceiverTakesStaysInItsQueue() throws IOException {
        given(1, 10);
        given(1, 5_000);
        RawPeer peer = peer();
        int link = peer.attach(RawPeer.receiverOf(new Source().setAddress("orders"))
                .setSenderSettleMode(SenderSettleMode.SETTLED)
                .setMaxMessageSize(1_000));

        peer.credit(link, 2, false);

        peer.expectMessage();
        assertThat(conditionOf(peer.expect(Detach.class).getError())).isEqualTo("amqp:link:message-size-exceeded");
        assertThat(receiver.receiveMessages(2, Duration.ZERO)).singleElement().satisfies(left -> {
            assertThat(left.sequenceNumber()).isEqualTo(2);
            assertThat(left.deliveryCount()).isZero();
        });
    }

    @Test
    void aRepeatedNameFailsOnlyTheNewLinkAndIsFreeOnceTheOldOneHasClosed() throws IOException {
        RawPeer peer = peer();
        peer.send(senderNamed("same", 0));
        peer.expect(Attach.class);

        peer.send(senderNamed("same", 1));

        assertThat(peer.expect(Attach.class).getName()).isEqualTo("same");
        assertThat(conditionOf(peer.expect(Detach.class).getError())).isEqualTo("amqp:not-allowed");
        peer.send(new Detach().setHandle(1).setClosed(true));
        assertThat(peer.transfer(0, MESSAGE)).isInstanceOf(Accepted.class);
        peer.send(new Detach().setHandle(0).setClosed(true));
        peer.send(senderNamed("same", 2));
        assertThat(peer.transfer(2, MESSAGE)).isInstanceOf(Accepted.class);
    }

    private static Attach senderNamed(String name, int handle) {
        return new Attach()
                .setName(name)
                .setHandle(handle)
                .setRole(Role.SENDER)
                .setInitialDeliveryCount(0)
                .setSource(new Source())
                .setTarget(new Target().setAddress("orders"));
    }

    private static void assertRefused(RawPeer peer, String condition) throws IOException {
        assertThat(peer.expect(Attach.class).getSource()).isNull();
        assertThat(conditionOf(peer.expect(Detach.class).getError())).isEqualTo(condition);
    }
}
