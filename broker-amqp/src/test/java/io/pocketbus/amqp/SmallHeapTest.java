package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Greedy clients of an endpoint whose JVM has 128 MB, and ends at the first lack of memory. A good client goes on. */
class SmallHeapTest {
    private static final byte[] LARGE = RawPeer.encode(new Data(new byte[250_000]));

    private final List<RawPeer> peers = new ArrayList<>();
    private Process server;
    private int port;
    private RawPeer producer;
    private int orders;

    @BeforeEach
    void start() throws IOException {
        server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Server.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        port = Integer.parseInt(server.inputReader(UTF_8).readLine());
        producer = peer();
        orders = producer.attachSender("orders");
    }

    @AfterEach
    void stop() throws IOException {
        server.destroyForcibly();
        for (RawPeer peer : peers) {
            peer.close();
        }
    }

    @Test
    void consumersThatDeleteAndStopReadingHoldLittle() throws IOException {
        for (int i = 0; i < 17; i++) {
            int sent = 0;
            while (sent < 100 && producer.transfer(orders, LARGE) instanceof Accepted) {
                sent++;
            }
            receiverOf(10_000).expectMessage();
        }

        RawPeer reader = receiverOf(20);
        for (int i = 0; i < 20; i++) {
            reader.expectMessage();
        }
        assertProducerGoesOn();
    }

    @Test
    void anIdleConsumerDoesNotKeepItsLastMessage() throws IOException {
        byte[] message = RawPeer.encode(new Data(new byte[5_000_000]));
        for (int i = 0; i < 30; i++) {
            assertThat(producer.transfer(orders, message)).isInstanceOf(Accepted.class);
            receiverOf(1).expectMessage();
        }

        assertProducerGoesOn();
    }

    @Test
    void connectionsWithUnfinishedTransfersShareOneBound() throws IOException {
        for (int i = 0; i < 12; i++) {
            RawPeer hoarder = peer();
            try {
                for (int link = 0; link < 60; link++) {
                    hoarder.startTransfer(hoarder.attachSender("orders"), LARGE, true);
                }
            } catch (SocketException cutOff) {
                // It held the most.
            }
        }

        assertProducerGoesOn();
    }

    @Test
    void unfinishedHttpRequestsShareThatBound() throws IOException {
        String head = "POST /orders/messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n";
        for (int i = 0; i < 100; i++) {
            RawPeer hoarder = new RawPeer(port);
            peers.add(hoarder);
            try {
                hoarder.write(head.getBytes(UTF_8));
                hoarder.write(new byte[1_900_000]);
            } catch (SocketException cutOff) {
                // It held the most.
            }
        }

        assertProducerGoesOn();
    }

    @Test
    void aMessageThatTheTierAllowsAndTheHeapDoesNotIsRefused() throws IOException {
        DeliveryState answer = producer.transfer(orders, RawPeer.encode(new Data(new byte[70_000_000])));

        assertThat(((Rejected) answer).getError().getDescription()).contains("-Xmx");
        assertThat(producer.transfer(orders, RawPeer.encode(new Data(new byte[14_000_000]))))
                .isInstanceOf(Accepted.class);
        List<Object> sections = receiverOf(1).expectMessage();
        assertThat(((Data) sections.get(sections.size() - 1)).getDataLength()).isEqualTo(14_000_000);
    }

    @Test
    void bodiesOfManySectionsAreCarriedOrRefused() throws IOException {
        assertThat(producer.transfer(orders, oneByteSections(20_000))).isInstanceOf(Accepted.class);
        assertThat(receiverOf(1).expectMessage().stream()
                        .filter(Data.class::isInstance)
                        .count())
                .isEqualTo(20_000);

        assertThat(producer.transfer(orders, oneByteSections(2_500_000))).isInstanceOf(Rejected.class);
        assertProducerGoesOn();
    }

    private static byte[] oneByteSections(int count) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] section = RawPeer.encode(new Data(new byte[1]));
        for (int i = 0; i < count; i++) {
            body.writeBytes(section);
        }
        return body.toByteArray();
    }

    private void assertProducerGoesOn() throws IOException {
        assertThat(producer.transfer(orders, LARGE)).isInstanceOf(Accepted.class);
    }

    private RawPeer receiverOf(int count) throws IOException {
        RawPeer peer = peer();
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), count, false);
        return peer;
    }

    private RawPeer peer() throws IOException {
        RawPeer peer = new RawPeer(port);
        peers.add(peer);
        return peer.authenticate().begin(new Open(), RawPeer.WIDE_WINDOW);
    }

    /** Prints its port, and serves until its parent has gone. */
    public static final class Server {
        public static void main(String[] args) throws IOException {
            Pocketbus bus = Pocketbus.builder().tier(Tier.PREMIUM).build();
            bus.admin()
                    .createQueue(
                            "orders",
                            QueueOptions.builder()
                                    .maxMessageSizeInKilobytes(102_400)
                                    .build());
            System.out.println(AmqpEndpoint.start(bus).port());
            System.in.readAllBytes();
        }
    }
}
