package io.pocketbus.amqp.proof;

import static io.pocketbus.amqp.proof.Flood.BUDGET;
import static io.pocketbus.amqp.proof.Flood.CUT_OFF;
import static io.pocketbus.amqp.proof.Flood.crowd;

import io.pocketbus.amqp.RawPeer;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;

/** Floods of AMQP over one transport. Their clients write without waiting for answers. */
record AmqpFloods(Transport transport) {
    private static final String HOLDS_TOO_MUCH = "hold more than|holds more than|" + CUT_OFF;
    private static final byte[] LARGE = RawPeer.encode(new Data(new byte[1_000_000]));

    private interface Step {
        void take() throws IOException;
    }

    List<Flood> all() {
        byte[] manyMaps = RawPeer.encode(new AmqpValue<>(Collections.nCopies(60_000, Map.of("a", List.of()))));
        return List.of(
                flood("small messages", BUDGET, server -> sends(server, RawPeer.encode(new Data(new byte[300])))),
                flood("large messages", BUDGET + "|" + HOLDS_TOO_MUCH, server -> crowd(32, () -> sends(server, LARGE))),
                flood(
                        "a crowd's large messages",
                        BUDGET + "|" + HOLDS_TOO_MUCH,
                        server -> crowd(200, () -> sends(server, LARGE))),
                flood(
                        "structured messages",
                        BUDGET + "|" + HOLDS_TOO_MUCH,
                        server -> crowd(8, () -> sends(server, manyMaps))),
                flood("unfinished transfers", HOLDS_TOO_MUCH, this::unfinishedTransfers),
                flood("links", HOLDS_TOO_MUCH, this::links),
                flood("transactions", HOLDS_TOO_MUCH, this::transactions),
                flood("unread deliveries", "served", this::unreadDeliveries),
                flood("unread peeks", "served", this::unreadPeeks),
                flood("connections", "served", this::connections));
    }

    private Flood flood(String name, String end, Flood.Clients clients) {
        return new Flood(name + " over " + transport, end, clients);
    }

    private String sends(SmallServer server, byte[] message) throws IOException {
        RawPeer peer = server.amqp(transport);
        int link = peer.attachSender("q");
        return untilRefused(peer, () -> peer.startTransfer(link, message, false));
    }

    private String unfinishedTransfers(SmallServer server) throws Exception {
        server.fill();
        return crowd(16, () -> {
            RawPeer peer = server.amqp(transport);
            return untilRefused(peer, () -> peer.startTransfer(peer.attachSender("q"), LARGE, true));
        });
    }

    private String links(SmallServer server) throws Exception {
        server.fill();
        return crowd(4, () -> {
            RawPeer peer = server.amqp(transport);
            return untilRefused(
                    peer,
                    () -> peer.credit(peer.attachReceiver("t/subscriptions/s", SenderSettleMode.UNSETTLED), 1, false));
        });
    }

    private String transactions(SmallServer server) throws Exception {
        byte[] declare = RawPeer.encode(new AmqpValue<>(new Declare()));
        RawPeer peer = server.amqp(transport);
        int coordinator = AmqpClient.attachCoordinator(peer);
        return untilRefused(peer, () -> peer.startTransfer(coordinator, declare, false));
    }

    /** What is deleted on receipt makes room in the namespace, so the endpoint could come to hold any amount. */
    private String unreadDeliveries(SmallServer server) throws IOException {
        for (int i = 0; i < 100; i++) {
            server.fill();
            RawPeer peer = server.amqp(transport);
            peer.credit(peer.attachReceiver("q", SenderSettleMode.SETTLED), 100_000, false);
        }
        return servesAnother(server);
    }

    private String unreadPeeks(SmallServer server) throws IOException {
        server.fill();
        byte[] peek = RawPeer.requestOf(
                Map.of("operation", "com.microsoft:peek-message"),
                Map.of("from-sequence-number", 0L, "message-count", 250));
        for (int i = 0; i < 30; i++) {
            RawPeer peer = server.amqp(transport);
            int requests = peer.attachSender("q/$management");
            peer.credit(peer.attachReceiver("q/$management", SenderSettleMode.SETTLED), i % 2 * 100, false);
            takeUnlessCutOff(() -> {
                for (int request = 0; request < 20; request++) {
                    peer.startTransfer(requests, peek, false);
                }
            });
        }
        return servesAnother(server);
    }

    /** Opens nearly as many as are allowed, and then each begins a frame that it never finishes. */
    private String connections(SmallServer server) throws IOException {
        server.fill();
        List<RawPeer> peers = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            peers.add(server.amqp(transport));
        }
        for (RawPeer peer : peers) {
            takeUnlessCutOff(
                    () -> peer.write(ByteBuffer.allocate(60_000).putInt(64_000).array()));
        }
        return servesAnother(server);
    }

    private String servesAnother(SmallServer server) throws IOException {
        Object status = server.amqp(transport)
                .manage("t/subscriptions/s", "enumerate-rules", Map.of("skip", 0, "top", 1))
                .status();
        return status.equals(200) ? "served" : "refused with " + status;
    }

    /** Repeats the step on another thread, which ends when the socket does. */
    private static String untilRefused(RawPeer peer, Step step) throws IOException {
        AtomicBoolean refused = new AtomicBoolean();
        Thread writer = new Thread(() -> takeUnlessCutOff(() -> {
            while (!refused.get()) {
                step.take();
            }
        }));
        writer.setDaemon(true);
        writer.start();
        try {
            while (true) {
                Object frame = peer.next().body();
                if (frame instanceof Disposition answer && answer.getState() instanceof Rejected rejected) {
                    return rejected.getError().getDescription();
                } else if (frame instanceof Detach detach) {
                    return detach.getError().getDescription();
                } else if (frame instanceof Close close) {
                    return close.getError().getDescription();
                }
            }
        } catch (SocketTimeoutException noAnswer) {
            throw noAnswer;
        } catch (IOException e) {
            return CUT_OFF;
        } finally {
            refused.set(true);
        }
    }

    private static void takeUnlessCutOff(Step step) {
        try {
            step.take();
        } catch (IOException cutOff) {
            // It held the most, or the flood is over.
        }
    }
}
