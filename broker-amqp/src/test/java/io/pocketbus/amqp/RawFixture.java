package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.junit.jupiter.api.AfterEach;

/** A namespace on virtual time with the queue "orders", and {@link RawPeer}s of an endpoint that is started on demand. */
abstract class RawFixture {
    static final byte[] MESSAGE = RawPeer.encode(new Data("a".getBytes(UTF_8)));

    final VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
    final Pocketbus bus;
    final AmqpEndpoint.Builder settings;
    final ServiceBusSender sender;
    final ServiceBusReceiver receiver;

    private final List<RawPeer> peers = new ArrayList<>();
    private AmqpEndpoint endpoint;

    RawFixture() {
        this(Pocketbus.builder());
    }

    RawFixture(Pocketbus.Builder namespace) {
        bus = namespace.time(time).build();
        settings = AmqpEndpoint.builder(bus);
        sender = bus.client().getQueueSender("orders");
        receiver = bus.client().getQueueReceiver("orders");
        bus.admin().createQueue("orders");
    }

    @AfterEach
    final void closeEverything() throws IOException {
        for (RawPeer peer : peers) {
            peer.close();
        }
        if (endpoint != null) {
            endpoint.close();
        }
        bus.close();
    }

    final AmqpEndpoint endpoint() {
        if (endpoint == null) {
            endpoint = settings.start();
        }
        return endpoint;
    }

    final RawPeer silentPeer() throws IOException {
        return closedAfterwards(new RawPeer(endpoint().port()));
    }

    final RawPeer silentTlsPeer() throws IOException {
        return closedAfterwards(
                new RawPeer(endpoint().port(), endpoint().sslContext().getSocketFactory()));
    }

    private RawPeer closedAfterwards(RawPeer peer) {
        peers.add(peer);
        return peer;
    }

    final RawPeer peer() throws IOException {
        return silentPeer().authenticate().begin(new Open(), RawPeer.WIDE_WINDOW);
    }

    final void given(int count, int bytes) {
        for (int i = 0; i < count; i++) {
            sender.sendMessage(ServiceBusMessage.of(new byte[bytes]));
        }
    }

    final long activeCount() {
        return bus.admin().getQueueRuntimeProperties("orders").activeMessageCount();
    }

    final void assertStillServes() throws IOException {
        RawPeer other = peer();
        assertThat(other.transfer(other.attachSender("orders"), MESSAGE)).isInstanceOf(Accepted.class);
    }

    static String conditionOf(DeliveryState state) {
        assertThat(state).isInstanceOf(Rejected.class);
        return ((Rejected) state).getError().getCondition().toString();
    }

    static String conditionOf(ErrorCondition error) {
        return error.getCondition().toString();
    }
}
