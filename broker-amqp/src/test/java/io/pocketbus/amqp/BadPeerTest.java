package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pocketbus.amqp.context.ConnectionBudget;
import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.amqp.transport.Limits;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Decimal64;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

/** A peer that misbehaves costs only its own connection. */
class BadPeerTest extends RawFixture {
    private static final Duration SHORT = Duration.ofMillis(300);
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final String ARGUMENT_ERROR = "com.microsoft:argument-error";

    @Test
    void garbageEndsTheConnectionAtAnyStage() throws IOException {
        byte[] garbage = new byte[4_000];
        new Random(1).nextBytes(garbage);
        RawPeer wrongVersion = silentPeer();
        RawPeer afterSasl = silentPeer().authenticate();
        RawPeer inAFrame = peer();
        RawPeer notEvenAmqp = silentPeer();

        wrongVersion.write(new byte[] {'A', 'M', 'Q', 'P', 0, 0, 9, 1});
        afterSasl.write(garbage);
        inAFrame.frame(0, garbage);
        notEvenAmqp.write("NONSENSE\r\n\r\n".getBytes(UTF_8));

        for (RawPeer peer : List.of(wrongVersion, afterSasl, inAFrame, notEvenAmqp)) {
            peer.expectEnd();
        }
        assertStillServes();
    }

    @Test
    void anOversizedFrameIsRefusedOnItsSizeAlone() throws IOException {
        RawPeer peer = peer();

        peer.write(new byte[] {0x7F, -1, -1, -1});

        assertThat(conditionOf(peer.expect(Close.class).getError())).isEqualTo("amqp:connection:framing-error");
        assertStillServes();
    }

    @Test
    void aTransferOnNoLinkEndsTheConnection() throws IOException {
        RawPeer peer = peer();

        peer.startTransfer(9, MESSAGE, false);

        peer.expectEnd();
        assertStillServes();
    }

    @Test
    void anOversizedMessageIsRejectedAndTheLinkGoesOn() throws IOException {
        RawPeer peer = peer();
        int link = peer.attachSender("orders");

        for (int size : new int[] {263_000, 5_000_000}) {
            assertThat(conditionOf(peer.transfer(link, RawPeer.encode(new Data(new byte[size])))))
                    .isEqualTo("amqp:link:message-size-exceeded");
        }
        assertThat(peer.transfer(link, MESSAGE)).isInstanceOf(Accepted.class);
    }

    @Test
    void deepNestingAndFalseCountsAreRejected() throws IOException {
        RawPeer peer = peer();
        int link = peer.attachSender("orders");
        String value = "005377";

        for (String hex : List.of(
                value + "c0ff01".repeat(50_000),
                value + "00".repeat(200_000),
                value + "d07fffffff7fffffff40",
                value + "f0000000057fffffff40",
                value + "b07fffffff",
                "ff")) {
            assertThat(conditionOf(peer.transfer(link, HexFormat.of().parseHex(hex))))
                    .isEqualTo(ARGUMENT_ERROR);
        }
        assertThat(activeCount()).isZero();
    }

    @Test
    void aDamagedMessageIsEitherRefusedOrDeliverable() throws IOException {
        byte[] sound = RawPeer.encode(
                new Header().setDurable(true).setTimeToLive(5_000),
                new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-a"), new int[] {1, 2})),
                new org.apache.qpid.protonj2.types.messaging.Properties()
                        .setMessageId(new UUID(1, 2))
                        .setGroupSequence(3),
                new org.apache.qpid.protonj2.types.messaging.ApplicationProperties(Map.of("price", new Decimal64(5))),
                new AmqpValue<>(List.of('c', Map.of("k", 1.5))));
        RawPeer peer = peer();
        int link = peer.attachSender("orders");
        Random random = new Random(1);
        int accepted = 0;

        for (int i = 0; i < 2_000; i++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            DeliveryState answer = peer.transfer(link, damaged);
            if (answer instanceof Accepted) {
                accepted++;
            } else {
                assertThat(conditionOf(answer)).as("%s", answer).isEqualTo(ARGUMENT_ERROR);
            }
        }

        assertThat(accepted).isBetween(1, 1_999);
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), accepted, false);
        for (int i = 0; i < accepted; i++) {
            assertThat(peer.expectMessage()).first().isInstanceOf(Header.class);
        }
    }

    @Test
    void unfinishedMessagesOnManyLinksEndTheConnection() throws IOException {
        RawPeer peer = peer();

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 1_000; i++) {
                        peer.startTransfer(peer.attachSender("orders"), new byte[240_000], true);
                    }
                })
                .isInstanceOf(SocketException.class);
        assertStillServes();
    }

    /** The Java SDK's large credit is served from a timer, which holds the namespace busy until it has run. */
    @Test
    void aReceiverThatIsCutOffInTheMidstOfSendingLeavesTheNamespaceIdle() throws IOException {
        given(1_000, 1);
        Open asJava = new Open().setProperties(Map.of(Symbol.valueOf("product"), "azure-messaging-servicebus"));
        RawPeer peer = silentPeer().authenticate().begin(asJava, RawPeer.WIDE_WINDOW);
        // These links leave 40 to 75 KB of the 36 MB that a connection may hold, which is a few hundred messages.
        for (long room = 36 * 1024 * 1024; room > 83_000; ) {
            Attach heavy = RawPeer.receiverOf(new Source().setAddress("orders"))
                    .setProperties(Map.of(Symbol.valueOf("padding"), "x".repeat(30_000)));
            peer.attach(heavy);
            room -= ConnectionBudget.OVERHEAD_BYTES + FrameSocket.HEADER_BYTES + RawPeer.encode(heavy).length;
            peer.expect(Attach.class);
        }

        peer.credit(peer.attachReceiver("orders", SenderSettleMode.UNSETTLED), 1_000, false);

        peer.expectMessage();
        assertThat(conditionOf(peer.expect(Close.class).getError())).isEqualTo("amqp:resource-limit-exceeded");
        assertThatCode(() -> time.advance(Duration.ofSeconds(1))).doesNotThrowAnyException();
    }

    @Test
    void requestsWhoseRepliesAreNeverGivenCreditEndTheConnection() throws IOException {
        given(20, 200_000);
        RawPeer peer = peer();
        peer.attachReceiver("orders/$management", SenderSettleMode.SETTLED);
        int link = peer.attachSender("orders/$management");
        byte[] peek = RawPeer.requestOf(
                Map.of("operation", "com.microsoft:peek-message"),
                Map.of("from-sequence-number", 0L, "message-count", 20));

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 10_000; i++) {
                        peer.transfer(link, peek);
                    }
                })
                .hasMessageContaining("amqp:resource-limit-exceeded");
        assertStillServes();
    }

    @Test
    void quietHttpSocketsGiveWayToARequest() throws IOException {
        settings.limits(new Limits(2048, LONG, LONG));
        byte[] health = "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8);

        // Each is kept alive, and there are more of them than threads.
        for (int i = 0; i < 70; i++) {
            RawPeer peer = silentPeer();
            peer.write(health);
            assertThat(peer.read(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
        }
    }

    @Test
    void silentSocketsAreClosed() throws IOException {
        settings.limits(new Limits(100, SHORT, SHORT));
        RawPeer mute = silentPeer();
        RawPeer halfAHeader = silentPeer();
        halfAHeader.write("AMQP".getBytes(UTF_8));
        RawPeer halfARequest = silentPeer();
        halfARequest.write("GET /health HT".getBytes(UTF_8));

        for (RawPeer peer : List.of(mute, halfAHeader, halfARequest)) {
            peer.expectEnd();
        }
    }

    @Test
    void aConnectionThatFallsSilentIsClosed() throws IOException {
        settings.limits(new Limits(100, LONG, Duration.ofSeconds(1)));

        assertThat(peer().expect(Close.class).getError().getDescription()).contains("idle");
    }

    @Test
    void silentSocketsGiveWayToAClient() throws IOException {
        settings.limits(new Limits(4, LONG, LONG));
        RawPeer first = silentPeer();
        for (int i = 0; i < 8; i++) {
            silentPeer();
        }

        assertStillServes();
        first.expectEnd();
    }

    @Test
    void aClientThatStopsReadingTakesFewMessagesAndLosesOnlyThoseThatLeft() throws IOException {
        given(400, 100_000);
        RawPeer peer = peer();
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 400, false);
        peer.expectMessage();
        assertStillServes();
        assertThat(activeCount()).isGreaterThan(200);

        peer.hangUp();

        int arrived = 1 + wholeMessagesUntilTheEnd(peer);
        // One of the 401 may be lost: the socket had taken an unknown part of its last frame.
        await().untilAsserted(() -> assertThat(arrived + activeCount()).isBetween(400L, 401L));
        assertThat(receiver.peekMessages(250)).allMatch(message -> message.deliveryCount() == 0);
    }

    private static int wholeMessagesUntilTheEnd(RawPeer peer) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(peer.read(Integer.MAX_VALUE));
        int frames = 0;
        while (rest.remaining() >= Integer.BYTES && rest.remaining() >= rest.getInt(rest.position())) {
            rest.position(rest.position() + rest.getInt(rest.position()));
            frames++;
        }
        // Nothing but these messages is sent, and each takes two frames.
        return frames / 2;
    }
}
