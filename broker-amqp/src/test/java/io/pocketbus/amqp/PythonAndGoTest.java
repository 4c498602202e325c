package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.DeliveryAnnotations;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.Test;

/** What the Python and Go SDKs need, frame by frame, so that the build proves it without those languages. */
class PythonAndGoTest extends RawFixture {
    private static final Symbol SESSION_FILTER = Symbol.valueOf("com.microsoft:session-filter");
    private static final UnsignedLong GO_SESSION_FILTER = UnsignedLong.valueOf(0x137000000CL);

    @Test
    void everyPerformativeHasAllItsFieldsWithinTheFrameSize() throws IOException {
        given(1, 5_000);
        RawPeer peer = silentPeer().authenticate();
        peer.send(new Open().setContainerId("raw").setMaxFrameSize(512));
        peer.send(new Begin().setNextOutgoingId(0).setIncomingWindow(100).setOutgoingWindow(100));
        int sending = peer.attachSender("orders");
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 1, false);
        peer.startTransfer(sending, MESSAGE, false);
        peer.send(new Detach().setHandle(sending).setClosed(true));
        peer.send(new End());
        peer.send(new Close());

        Map<Class<?>, Integer> fewestFields = new HashMap<>();
        while (!fewestFields.containsKey(Close.class)) {
            RawPeer.Frame frame = peer.next();
            fewestFields.merge(frame.body().getClass(), frame.fieldCount(), Math::min);
            assertThat(frame.size()).isLessThanOrEqualTo(512);
            assertThat(frame.body() instanceof Begin begin && !begin.hasHandleMax())
                    .isFalse();
        }

        assertThat(fewestFields)
                .isEqualTo(Map.of(
                        Open.class, 10,
                        Begin.class, 8,
                        Attach.class, 14,
                        Flow.class, 11,
                        Transfer.class, 11,
                        Disposition.class, 6,
                        Detach.class, 3,
                        End.class, 1,
                        Close.class, 1));
    }

    @Test
    void anErrorHasAllThreeFields() throws IOException {
        RawPeer peer = peer();

        Rejected refusal = (Rejected) peer.transfer(peer.attachSender("orders"), new byte[] {-1});
        peer.attachSender("absent");

        assertThat(refusal.getError().getInfo()).isNotNull();
        assertThat(peer.expect(Detach.class).getError().getInfo()).isNotNull();
    }

    @Test
    void aRepeatedDeliveryIdIsAnsweredUnderThatId() throws IOException {
        RawPeer peer = peer();
        int link = peer.attachSender("orders");
        byte[] inTwoFrames = RawPeer.encode(new Data(new byte[100_000]));

        for (int id : new int[] {0, 1, 1, 3, 3, 3, 6}) {
            peer.nextDeliveryId(id);
            peer.startTransfer(link, inTwoFrames, false);

            Disposition answer = peer.expect(Disposition.class);
            assertThat(answer.getFirst()).isEqualTo(id);
            assertThat(answer.getState()).isInstanceOf(Accepted.class);
        }
        assertThat(activeCount()).isEqualTo(7);
    }

    @Test
    void whatPythonReadAsBytesIsTakenBackAsText() throws IOException {
        RawPeer peer = python();
        Map<Symbol, Object> annotations =
                Map.of(Symbol.valueOf("x-opt-partition-key"), new Binary("clé".getBytes(UTF_8)));

        peer.transfer(
                peer.attachSender("orders"),
                RawPeer.encode(
                        new MessageAnnotations(annotations),
                        new Properties().setMessageId(new Binary("order-1".getBytes(UTF_8))),
                        new Data(new byte[1])));

        var stored = receiver.peekMessages(1).get(0);
        assertThat(stored.partitionKey()).isEqualTo("clé");
        assertThat(stored.messageId()).isEqualTo("order-1");
    }

    @Test
    void aMessageWithoutABodyArrivesWithoutOne() throws IOException {
        RawPeer peer = peer();
        peer.transfer(peer.attachSender("orders"), RawPeer.encode(new Properties().setMessageId("bare")));

        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 1, false);

        assertThat(peer.expectMessage()).last().isInstanceOf(Properties.class);
    }

    @Test
    void anActiveMessageOfAQueueCarriesOnlyWhatAzuresDoes() throws IOException {
        given(2, 1);
        RawPeer peer = peer();

        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 2, false);

        assertThat(peer.expect(Transfer.class).getDeliveryTag().tagLength()).isZero();
        List<Object> sections = peer.expectMessage();
        assertThat(((Header) sections.get(0)).hasTimeToLive()).isFalse();
        assertThat(((DeliveryAnnotations) sections.get(1)).getValue()).isEmpty();
        assertThat(((MessageAnnotations) sections.get(2)).getValue())
                .containsOnlyKeys(Symbol.valueOf("x-opt-enqueued-time"), Symbol.valueOf("x-opt-sequence-number"));
        assertThat(((Properties) sections.get(3)).hasAbsoluteExpiryTime()).isFalse();
    }

    @Test
    void pythonGetsMessagesLargerThanItClaimsToTake() throws IOException {
        given(1, 5_000);
        RawPeer peer = python();

        peer.credit(
                peer.attach(
                        RawPeer.receiverOf(new Source().setAddress("orders")).setMaxMessageSize(1_000)),
                1,
                false);

        assertThat(peer.expectMessage()).last().isEqualTo(new Data(new byte[5_000]));
    }

    @Test
    void pythonIsNotDetachedAtTheInstantThatItsSessionLockEnds() throws IOException {
        givenSessions();
        RawPeer peer = python();
        int link = peer.attach(sessionReceiver("idle"));
        peer.credit(link, 1, false);
        peer.transfer(peer.attachSender("orders"), MESSAGE);
        long start = System.nanoTime();

        time.advance(Duration.ofMinutes(1));

        assertThat(conditionOf(peer.expect(Detach.class).getError())).isEqualTo("com.microsoft:session-lock-lost");
        // A lower bound, which a slow machine cannot break.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(1_900));
    }

    @Test
    void theSessionFilterIsAnsweredInTheFormThatWasAsked() throws IOException {
        givenSessions("a");
        RawPeer peer = peer();

        peer.attach(sessionReceiver(new UnknownDescribedType(GO_SESSION_FILTER, null)));

        DescribedType answer = (DescribedType)
                peer.expect(Attach.class).getSource().getFilter().get(SESSION_FILTER);
        assertThat(answer.getDescriptor()).isEqualTo(GO_SESSION_FILTER);
        assertThat(answer.getDescribed()).isEqualTo("a");
    }

    @Test
    void aRequestIsMadeInTheSessionOfItsAssociatedLink() throws IOException {
        givenSessions("a", "b", "a");
        RawPeer peer = peer();
        peer.attach(sessionReceiver("b"));
        String link = peer.expect(Attach.class).getName();

        var reply = peer.request(
                "chats/$management",
                Map.of("operation", "com.microsoft:peek-message", "associated-link-name", link),
                Map.of("from-sequence-number", 0L, "message-count", 9));

        assertThat((List<?>) reply.body().get("messages")).hasSize(1);
    }

    @Test
    void anEmptySessionStateIsNone() throws IOException {
        givenSessions();
        RawPeer peer = peer();
        peer.attach(sessionReceiver("a"));

        peer.manage("chats", "set-session-state", Map.of("session-id", "a", "session-state", new Binary(new byte[0])));

        var reply = peer.manage("chats", "get-session-state", Map.of("session-id", "a"));
        assertThat(reply.body()).isEqualTo(Collections.singletonMap("session-state", null));
    }

    private RawPeer python() throws IOException {
        Open open = new Open().setProperties(Map.of(Symbol.valueOf("product"), "azsdk-python-servicebus"));
        return silentPeer().authenticate().begin(open, RawPeer.WIDE_WINDOW);
    }

    private void givenSessions(String... ids) {
        bus.admin()
                .createQueue(
                        "chats", QueueOptions.builder().requiresSession(true).build());
        for (String id : ids) {
            bus.client()
                    .getQueueSender("chats")
                    .sendMessage(ServiceBusMessage.builder().sessionId(id).build());
        }
    }

    private static Attach sessionReceiver(Object filter) {
        return RawPeer.receiverOf(new Source().setAddress("chats").setFilter(Map.of(SESSION_FILTER, filter)));
    }
}
