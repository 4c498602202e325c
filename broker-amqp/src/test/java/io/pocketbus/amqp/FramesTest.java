package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedByte;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.UnsignedShort;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.security.SaslChallenge;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.security.SaslResponse;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules of AMQP 1.0 itself, with protonj2's codec as the other side. */
class FramesTest extends RawFixture {
    private static final long LARGEST_UINT = 0xFFFF_FFFFL;

    @Test
    void aDispositionSettlesItsRangeAndNoMore() throws IOException {
        RawPeer peer = holding(5);

        peer.send(accepting(1, 3));

        assertThat(answeredIds(peer, 3)).containsExactly(1L, 2L, 3L);
        assertThat(receiver.peekMessages(5))
                .map(message -> message.sequenceNumber())
                .containsExactly(1L, 5L);
    }

    @Test
    void aRangeMayWrapAroundAndNameBillionsOfIds() throws IOException {
        RawPeer peer = holding(5);

        peer.send(accepting(1_000, 2));

        assertThat(answeredIds(peer, 3)).containsExactly(0L, 1L, 2L);
        assertThat(activeCount()).isEqualTo(2);
    }

    @Test
    void aSendersDispositionDoesNotSettleWhatItReceivedUnderThoseIds() throws IOException {
        RawPeer peer = holding(2);

        peer.send(accepting(0, 1).setRole(Role.SENDER));
        peer.send(accepting(1, 1));

        assertThat(answeredIds(peer, 1)).containsExactly(1L);
        assertThat(activeCount()).isEqualTo(1);
    }

    @Test
    void theLargestCreditIsCredit() throws IOException {
        given(1, 1);
        RawPeer peer = peer();
        int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);

        peer.send(peer.window(10).setHandle(link).setDeliveryCount(0).setLinkCredit(LARGEST_UINT));

        assertThat(peer.expectMessage()).isNotEmpty();
    }

    @Test
    void aSendersCountsWrapAround() throws IOException {
        RawPeer peer = silentPeer().greet();
        peer.send(new Open().setContainerId("raw"));
        peer.send(new Begin()
                .setNextOutgoingId(LARGEST_UINT)
                .setIncomingWindow(10)
                .setOutgoingWindow(10));
        int link = peer.attach(senderToOrders().setInitialDeliveryCount(LARGEST_UINT));
        assertThat(peer.expect(Flow.class).getDeliveryCount()).isEqualTo(LARGEST_UINT);
        peer.transfer(link, MESSAGE);
        peer.transfer(link, MESSAGE);

        peer.send(peer.window(10).setHandle(link).setEcho(true));

        Flow echo = peer.expect(Flow.class);
        assertThat(echo.getNextIncomingId()).isEqualTo(1);
        assertThat(echo.getDeliveryCount()).isEqualTo(1);
        assertThat(echo.getLinkCredit()).isEqualTo(998);
    }

    @Test
    void aDrainIsAnsweredWhenItsLastMessageHadToWaitForTheWindow() throws IOException {
        given(1, 100_000);
        RawPeer peer = silentPeer().greet().begin(new Open(), 1);
        int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);
        peer.send(peer.window(1)
                .setHandle(link)
                .setDeliveryCount(0)
                .setLinkCredit(1)
                .setDrain(true));
        assertThat(peer.expect(Transfer.class).getMore()).isTrue();
        assertThat(peer.expect(Flow.class).hasHandle()).isFalse();

        peer.send(peer.window(1));

        assertThat(peer.next().body()).isInstanceOf(Transfer.class);
        assertThat(peer.expect(Flow.class).getDeliveryCount()).isEqualTo(1);
    }

    @Test
    void aDeliveryThatFillsTheWindowHalfwayIsFollowedByOneFlow() throws IOException {
        given(1, 200_000);
        RawPeer peer = silentPeer().greet().begin(new Open(), 2);
        int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);

        peer.send(peer.window(2).setHandle(link).setDeliveryCount(0).setLinkCredit(1));

        peer.expect(Transfer.class);
        peer.expect(Transfer.class);
        assertThat(peer.expect(Flow.class).getNextOutgoingId()).isEqualTo(2);
        peer.send(peer.window(0));
        peer.send(peer.window(2));
        assertThat(peer.next().body()).isInstanceOf(Transfer.class);
    }

    @Test
    void linksThatWaitForTheWindowTakeTurns() throws IOException {
        given(60, 1);
        RawPeer peer = silentPeer().greet().begin(new Open(), 0);
        for (int i = 0; i < 3; i++) {
            int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);
            peer.send(peer.window(0).setHandle(link).setDeliveryCount(0).setLinkCredit(20));
        }

        List<Long> handles = new ArrayList<>();
        while (handles.size() < 6) {
            peer.send(peer.window(0));
            peer.send(peer.window(1));
            handles.add(peer.expect(Transfer.class).getHandle());
        }

        assertThat(handles).containsExactly(0L, 1L, 2L, 0L, 1L, 2L);
    }

    @Test
    void anAbortedDeliveryIsDroppedAndASettledOneIsNotAnswered() throws IOException {
        RawPeer peer = peer();
        int link = peer.attachSender("orders");
        peer.startTransfer(link, MESSAGE, true);
        peer.send(new Transfer().setHandle(link).setAborted(true));
        peer.frame(
                0,
                RawPeer.encode(new Transfer().setHandle(link).setDeliveryId(1).setSettled(true)),
                MESSAGE);
        peer.nextDeliveryId(2);

        peer.startTransfer(link, MESSAGE, false);

        assertThat(answeredIds(peer, 1)).containsExactly(2L);
        assertThat(activeCount()).isEqualTo(2);
    }

    @Test
    void whatIsSentOnARefusedLinkIsDroppedAndItsHandleServesAgain() throws IOException {
        RawPeer peer = peer();
        int link = peer.attachSender("missing");
        peer.expect(Detach.class);
        for (int i = 0; i < 200; i++) {
            peer.startTransfer(link, new byte[200_000], false);
        }

        peer.send(new Detach().setHandle(link).setClosed(true));
        peer.send(senderToOrders().setName("again").setHandle(link));

        assertThat(peer.transfer(link, MESSAGE)).isInstanceOf(Accepted.class);
        assertThat(activeCount()).isEqualTo(1);
    }

    @Test
    void endingAnAmqpSessionEndsItsLinksAndFreesItsChannel() throws IOException {
        RawPeer peer = peer();
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 10, false);

        peer.send(new End());
        peer.expect(End.class);
        sender.sendMessage(ServiceBusMessage.of("stays"));
        peer.send(new Begin().setNextOutgoingId(0).setIncomingWindow(10).setOutgoingWindow(10));

        assertThat(peer.next().body()).isInstanceOf(Begin.class);
        assertThat(activeCount()).isEqualTo(1);
    }

    @Test
    void aPlainLoginWithoutAResponseIsAskedForOne() throws IOException {
        RawPeer peer = silentPeer();
        peer.write(new byte[] {'A', 'M', 'Q', 'P', 3, 1, 0, 0});
        peer.read(8);

        peer.sendSasl(new SaslInit().setMechanism(Symbol.valueOf("PLAIN")));
        peer.expect(SaslChallenge.class);
        peer.sendSasl(new SaslResponse().setResponse(new Binary("\0user\0key".getBytes(UTF_8))));

        assertThat(peer.expect(SaslOutcome.class).getCode()).isEqualTo(SaslCode.OK);
    }

    static Stream<Arguments> violations() {
        return Stream.of(
                Arguments.of(new Open().setContainerId("again"), "amqp:illegal-state"),
                Arguments.of(
                        new Begin().setNextOutgoingId(0).setIncomingWindow(1).setOutgoingWindow(1),
                        "amqp:illegal-state"),
                Arguments.of(senderToOrders().setName("other").setHandle(0), "amqp:session:handle-in-use"),
                Arguments.of(new Detach().setHandle(7), "amqp:session:unattached-handle"),
                Arguments.of(new Transfer().setHandle(0), "amqp:invalid-field"),
                Arguments.of(new Transfer().setHandle(1).setDeliveryId(0), "amqp:illegal-state"));
    }

    @ParameterizedTest
    @MethodSource("violations")
    void aFrameThatBreaksTheRulesClosesTheConnectionWithItsCause(Performative frame, String condition)
            throws IOException {
        RawPeer peer = peer();
        peer.attachSender("orders");
        peer.attachReceiver("orders", SenderSettleMode.SETTLED);

        peer.send(frame);

        assertThat(conditionOf(peer.expect(Close.class).getError())).isEqualTo(condition);
        peer.expectEnd();
        assertStillServes();
    }

    @Test
    void aConnectionThatFailsBeforeItsOpenIsOpenedToHearWhy() throws IOException {
        RawPeer peer = silentPeer().greet();

        peer.send(new End());

        assertThat(peer.next().body()).isInstanceOf(Open.class);
        assertThat(peer.expect(Close.class).getError().getDescription()).contains("first frame");
    }

    @Test
    void eachTypeComesBackAsItWasSentAtTheEdgesOfItsEncodings() throws IOException {
        List<Object> values = new ArrayList<>(List.of(true, false, 'é', 1.5f, -0.0, new UUID(-1, 2), List.of()));
        for (long n : new long[] {0, 1, 127, 128, 255, 256, 65_535, LARGEST_UINT, -1, -128, -129, Long.MIN_VALUE}) {
            values.addAll(List.of((byte) n, (short) n, (int) n, n));
            values.addAll(List.of(new UnsignedByte((byte) n), new UnsignedShort((short) n)));
            values.addAll(List.of(new UnsignedInteger((int) n), new UnsignedLong(n)));
        }
        for (int length : new int[] {0, 255, 256, 3_000}) {
            String text = "x".repeat(length);
            values.addAll(List.of(text, Symbol.valueOf(text), new Binary(text.getBytes(UTF_8))));
        }
        values.addAll(List.of("é€\uD83D\uDE8C\uFFFD", Map.of("outer", Map.of(1, List.of("inner")))));
        RawPeer peer = peer();
        peer.transfer(peer.attachSender("orders"), RawPeer.encode(new AmqpValue<>(values)));

        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 1, false);

        List<Object> sections = peer.expectMessage();
        assertThat(((AmqpValue<?>) sections.get(sections.size() - 1)).getValue())
                .isEqualTo(values);
    }

    @Test
    void textThatIsNotUtf8AndAMapWithAnOddCountAreRefused() throws IOException {
        RawPeer peer = peer();
        int link = peer.attachSender("orders");

        for (String hex : Arrays.asList("005377a102c328", "005377a103eda080", "005377c1020140", "005374c1020140")) {
            assertThat(conditionOf(peer.transfer(link, HexFormat.of().parseHex(hex))))
                    .isEqualTo("com.microsoft:argument-error");
        }
        assertThat(activeCount()).isZero();
    }

    private RawPeer holding(int count) throws IOException {
        given(count, 1);
        RawPeer peer = peer();
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.UNSETTLED), count, false);
        for (int i = 0; i < count; i++) {
            peer.expectMessage();
        }
        return peer;
    }

    private static List<Long> answeredIds(RawPeer peer, int count) throws IOException {
        List<Long> ids = new ArrayList<>();
        while (ids.size() < count) {
            ids.add(peer.expect(Disposition.class).getFirst());
        }
        return ids;
    }

    private static Disposition accepting(int first, int last) {
        return new Disposition()
                .setRole(Role.RECEIVER)
                .setFirst(first)
                .setLast(last)
                .setState(Accepted.getInstance());
    }

    private static Attach senderToOrders() {
        return new Attach()
                .setRole(Role.SENDER)
                .setInitialDeliveryCount(0)
                .setSource(new Source())
                .setTarget(new Target().setAddress("orders"));
    }
}
