package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Decimal32;
import org.apache.qpid.protonj2.types.Decimal64;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.Test;

/** What the SDKs of other languages do and the Java one does not. */
class ProtocolTest extends RawFixture {
    private static final Symbol SESSION_FILTER = Symbol.valueOf("com.microsoft:session-filter");

    @Test
    void addressesMayHaveASchemeOrASlashAndComeBackUnchanged() throws IOException {
        RawPeer peer = peer();
        for (String address : List.of("amqps://localhost:5672/orders", "/ORDERS")) {
            int link = peer.attachSender(address);
            assertThat(peer.expect(Attach.class).<Target>getTarget().getAddress())
                    .isEqualTo(address);
            assertThat(peer.transfer(link, MESSAGE)).isInstanceOf(Accepted.class);
        }
        assertThat(activeCount()).isEqualTo(2);
    }

    @Test
    void aDrainSendsWhatIsReadyAndReturnsTheRest() throws IOException {
        given(1, 1);
        RawPeer peer = peer();

        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 5, true);

        peer.expectMessage();
        Flow answer = peer.expect(Flow.class);
        assertThat(answer.getLinkCredit()).isZero();
        assertThat(answer.getDeliveryCount()).isEqualTo(5);
        given(1, 1);
        assertThat(activeCount()).isEqualTo(1);
    }

    @Test
    void aDrainThatCrossesTheLastMessageIsStillAnswered() throws IOException {
        given(1, 1);
        RawPeer peer = peer();
        int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);
        peer.credit(link, 1, false);
        peer.expectMessage();

        peer.credit(link, 1, true);

        Flow answer = peer.expect(Flow.class);
        assertThat(answer.getDrain()).isTrue();
        assertThat(answer.getLinkCredit()).isZero();
        assertThat(answer.getDeliveryCount()).isEqualTo(1);
    }

    @Test
    void aMessageWaitsForTheSessionsWindowWhicheverLinkReopensIt() throws IOException {
        given(2, 200_000);
        RawPeer peer = silentPeer().authenticate().begin(new Open(), 1);
        int idle = peer.attachReceiver("orders/$deadletterqueue", SenderSettleMode.SETTLED);
        int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);
        peer.send(peer.window(1).setHandle(link).setDeliveryCount(0).setLinkCredit(2));
        assertThat(peer.expect(Transfer.class).getMore()).isTrue();

        peer.credit(idle, 1, false);

        while (peer.expect(Transfer.class).getMore()) {
            // The rest of the first message.
        }
        assertThat(peer.expectMessage())
                .last()
                .extracting(data -> ((Data) data).getDataLength())
                .isEqualTo(200_000);
    }

    @Test
    void aBacklogLargerThanTheSocketsBuffersArrivesWhole() throws IOException {
        given(20_000, 500);
        RawPeer peer = peer();

        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 20_000, false);

        for (int i = 0; i < 20_000; i++) {
            peer.expect(Transfer.class);
        }
        assertThat(activeCount()).isZero();
    }

    @Test
    void aCreditLargerThanTheJavaSdksBufferIsNotServedInOneBurst() throws IOException {
        given(500, 1);
        Open asJava = new Open().setProperties(Map.of(Symbol.valueOf("product"), "azure-messaging-servicebus"));
        RawPeer peer = silentPeer().authenticate().begin(asJava, RawPeer.WIDE_WINDOW);
        int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);
        long start = System.nanoTime();

        peer.credit(link, 500, false);
        for (int i = 0; i < 500; i++) {
            peer.expect(Transfer.class);
        }

        // A lower bound, which a slow machine cannot break.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(300));
    }

    @Test
    void theCauseIsLoggedWhenTheJavaSdkDropsWhatItHadNoRoomFor() throws IOException {
        Open asJava = new Open().setProperties(Map.of(Symbol.valueOf("product"), "azure-messaging-servicebus"));
        RawPeer peer = silentPeer().authenticate().begin(asJava, RawPeer.WIDE_WINDOW);
        int link = peer.attachReceiver("orders", SenderSettleMode.SETTLED);
        PrintStream console = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();

        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            peer.send(new Detach()
                    .setHandle(link)
                    .setClosed(true)
                    .setError(new ErrorCondition("delivery-buffer-overflow", "")));
            peer.expect(Detach.class);
        } finally {
            System.setErr(console);
        }

        assertThat(log.toString(UTF_8)).contains("'orders'", "they are lost", "prefetch count");
    }

    @Test
    @Proves("LCK-8")
    void aLostSocketFreesItsLocksWithoutCounting() throws IOException {
        holdOneMessage().close();

        assertThat(receiver.receiveMessages(1, Duration.ofSeconds(20)).get(0).deliveryCount())
                .isZero();
    }

    @Test
    @Proves("LCK-9")
    void anOrderlyCloseLeavesTheLocksToExpire() throws IOException {
        RawPeer peer = holdOneMessage();

        peer.send(new Close());
        peer.expectEnd();

        assertThat(receiver.receiveMessages(1, Duration.ZERO)).isEmpty();
        time.advance(Duration.ofMinutes(1));
        assertThat(receiver.receiveMessages(1, Duration.ZERO).get(0).deliveryCount())
                .isEqualTo(1);
    }

    @Test
    void aRejectionWithNoErrorDeadLetters() throws IOException {
        RawPeer peer = holdOneMessage();

        peer.send(new Disposition().setRole(Role.RECEIVER).setFirst(0).setState(new Rejected()));

        assertThat(((Rejected) peer.expect(Disposition.class).getState()).getError())
                .isNull();
        assertThat(bus.admin().getQueueRuntimeProperties("orders").deadLetterMessageCount())
                .isEqualTo(1);
    }

    @Test
    void anAbandonThatIsAlreadySettledCounts() throws IOException {
        RawPeer peer = holdOneMessage();

        peer.send(new Disposition()
                .setRole(Role.RECEIVER)
                .setFirst(0)
                .setSettled(true)
                .setState(new Modified(true, false)));

        assertThat(receiver.receiveMessages(1, Duration.ofSeconds(20)).get(0).deliveryCount())
                .isEqualTo(1);
    }

    @Test
    void typedIdsAndAnnotationsComeBackAsTheyWereSent() throws IOException {
        RawPeer peer = peer();
        UUID id = new UUID(1, 2);
        peer.transfer(
                peer.attachSender("orders"),
                RawPeer.encode(
                        new MessageAnnotations(
                                Map.of(Symbol.valueOf("x-opt-mine"), 1, Symbol.valueOf("x-opt-sequence-number"), 99L)),
                        new Properties().setMessageId(id).setCorrelationId(UnsignedLong.valueOf(7)),
                        new Data(new byte[] {1}),
                        new Data(new byte[] {2})));
        assertThat(receiver.peekMessages(1).get(0).correlationId()).isEqualTo("7");

        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 1, false);

        List<Object> sections = peer.expectMessage();
        assertThat(((MessageAnnotations) sections.get(2)).getValue())
                .containsEntry(Symbol.valueOf("x-opt-mine"), 1)
                .containsEntry(Symbol.valueOf("x-opt-sequence-number"), 1L);
        assertThat(((Properties) sections.get(3)).getMessageId()).isEqualTo(id);
        assertThat(((Properties) sections.get(3)).getCorrelationId()).isEqualTo(UnsignedLong.valueOf(7));
        assertThat(sections.subList(4, 6)).containsExactly(new Data(new byte[] {1}), new Data(new byte[] {2}));
    }

    @Test
    void narrowDecimalsAreReadAsNumbers() throws IOException {
        RawPeer peer = peer();
        Map<String, Object> prices = Map.of(
                "small",
                new Decimal32(0x3180_07CF),
                "large",
                new Decimal32(0x6CB8_967F),
                "wide",
                new Decimal64(0xB1C0_0000_0000_0005L));

        peer.transfer(
                peer.attachSender("orders"), RawPeer.encode(new ApplicationProperties(prices), new AmqpValue<>("a")));

        assertThat(receiver.peekMessages(1).get(0).applicationProperties())
                .containsEntry("small", new BigDecimal("19.99"))
                .containsEntry("large", new BigDecimal("9999999"))
                .containsEntry("wide", new BigDecimal("-5"));
    }

    @Test
    void givingUpOnTheNextSessionIsAnsweredAndLocksNothing() throws IOException {
        createSessionQueue();
        RawPeer peer = peer();
        int link = peer.attach(RawPeer.receiverOf(
                new Source().setAddress("chats").setFilter(Collections.singletonMap(SESSION_FILTER, null))));

        peer.send(new Detach().setHandle(link).setClosed(true));

        peer.expect(Attach.class);
        peer.expect(Detach.class);
        sendInSession("s");
        var options = ReceiverOptions.builder().sessionId("s").build();
        assertThat(bus.client().getQueueReceiver("chats", options).receiveMessages(1, Duration.ZERO))
                .hasSize(1);
    }

    @Test
    void sessionsAreListedInPages() throws IOException {
        createSessionQueue();
        List.of("a", "b", "c").forEach(this::sendInSession);
        RawPeer peer = peer();
        Date all = Date.from(Instant.ofEpochMilli(253_402_300_800_000L));

        var page = peer.manage("chats", "get-message-sessions", Map.of("last-updated-time", all, "skip", 1, "top", 5));
        var beyond =
                peer.manage("chats", "get-message-sessions", Map.of("last-updated-time", all, "skip", 3, "top", 5));

        assertThat((Object[]) page.body().get("sessions-ids")).containsExactly("b", "c");
        assertThat(page.body().get("skip")).isEqualTo(3);
        assertThat(beyond.status()).isEqualTo(204);
    }

    @Test
    void largePeeksThatOverlapAreAllAnswered() throws IOException {
        given(40, 200_000);
        RawPeer peer = peer();
        int replies = peer.attachReceiver("orders/$management", SenderSettleMode.SETTLED);
        int requests = peer.attachSender("orders/$management");
        byte[] peek = RawPeer.requestOf(
                Map.of("operation", "com.microsoft:peek-message"),
                Map.of("from-sequence-number", 0L, "message-count", 40));
        for (int i = 0; i < 8; i++) {
            peer.transfer(requests, peek);
        }

        peer.credit(replies, 8, false);

        for (int i = 0; i < 8; i++) {
            var body = (Map<?, ?>) ((AmqpValue<?>) peer.expectMessage().get(2)).getValue();
            assertThat((List<?>) body.get("messages")).hasSize(40);
        }
    }

    @Test
    void aPeekCanLeaveOutTheBodies() throws IOException {
        given(1, 100_000);

        var reply = peer().manage(
                        "orders",
                        "peek-message",
                        Map.of("from-sequence-number", 0L, "message-count", 1, "omit-message-body", true));

        var entry = (Map<?, ?>) ((List<?>) reply.body().get("messages")).get(0);
        assertThat(((Binary) entry.get("message")).getLength()).isLessThan(1_000);
    }

    @Test
    void aBatchDeleteTakesUnlockedMessagesFromBeforeItsTime() throws IOException {
        RawPeer peer = holdOneMessage();
        given(3, 1);
        time.advance(Duration.ofSeconds(2));
        given(1, 1);
        Map<String, Object> twoOldOnes =
                Map.of("message-count", 2, "enqueued-time-utc", Date.from(Instant.ofEpochSecond(1)));

        assertThat(peer.manage("orders", "batch-delete-messages", twoOldOnes)
                        .body()
                        .get("message-count"))
                .isEqualTo(2);
        assertThat(peer.manage("orders", "batch-delete-messages", twoOldOnes)
                        .body()
                        .get("message-count"))
                .isEqualTo(1);

        assertThat(peer.manage("orders", "batch-delete-messages", twoOldOnes).status())
                .isEqualTo(204);
        assertThat(activeCount()).isEqualTo(2);
    }

    @Test
    void aFailedRequestHasAStatusAndACondition() throws IOException {
        RawPeer peer = peer();

        assertFailed(peer.manage("orders", "no-such-thing", Map.of()), 501, "amqp:not-implemented");
        assertFailed(
                peer.manage("orders", "peek-message", Map.of("from-sequence-number", "x")),
                400,
                "com.microsoft:argument-error");
        assertFailed(
                peer.manage("orders", "cancel-scheduled-message", Map.of("sequence-numbers", new long[] {7})),
                404,
                "com.microsoft:message-not-found");
        assertFailed(
                peer.manage("orders", "renew-lock", Map.of("lock-tokens", new UUID[] {new UUID(1, 2)})),
                410,
                "com.microsoft:message-lock-lost");
        assertFailed(
                peer.manage("orders", "get-session-state", Map.of("session-id", "s")),
                410,
                "com.microsoft:session-lock-lost");
        assertFailed(peer.manage("orders", "enumerate-rules", Map.of("skip", 0, "top", 1)), 400, "amqp:not-allowed");
    }

    @Test
    void heartbeatsComeInRealTime() throws IOException {
        RawPeer peer = silentPeer().authenticate().begin(new Open().setIdleTimeout(200), 1);

        assertThat(peer.next().body()).isNull();
    }

    private RawPeer holdOneMessage() throws IOException {
        given(1, 1);
        RawPeer peer = peer();
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.UNSETTLED), 1, false);
        peer.expectMessage();
        return peer;
    }

    private void createSessionQueue() {
        bus.admin()
                .createQueue(
                        "chats", QueueOptions.builder().requiresSession(true).build());
    }

    private void sendInSession(String id) {
        bus.client()
                .getQueueSender("chats")
                .sendMessage(ServiceBusMessage.builder().sessionId(id).build());
    }

    private static void assertFailed(RawPeer.Reply reply, int status, String condition) {
        assertThat(reply.properties())
                .containsEntry("statusCode", status)
                .containsEntry("errorCondition", Symbol.valueOf(condition));
    }
}
