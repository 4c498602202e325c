package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.joined;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.pocketbus.amqp.RawPeer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** Any sequence of AMQP frames is served or ends its connection, and the endpoint meets no failure of its own. */
public final class FrameFuzzer {
    private static final byte[] AMQP = "AMQP\0\1\0\0".getBytes(ISO_8859_1);
    private static final byte[] SASL = joined(
            "AMQP\3\1\0\0".getBytes(ISO_8859_1),
            frame(1, 0, "\0SA\u00c0\u000c\2\u00a3\5PLAIN\u00a0\2\0\0".getBytes(ISO_8859_1)));
    private static final String ADDRESSES = "q|q|q|sessions|q/$DeadLetterQueue|q/$management|$cbs|missing";
    private static final List<Long> NUMBERS = List.of(1L, 0L, 2L, 100L, 0x7FFF_FFFFL, 0x8000_0000L, 0xFFFF_FFFFL);
    private static final Binary UNKNOWN_TRANSACTION = new Binary(new byte[1]);
    private static final List<DeliveryState> STATES = Arrays.asList(
            Accepted.getInstance(),
            Released.getInstance(),
            new Modified(true, false, Map.of(Symbol.valueOf("a"), 1)),
            new Modified(false, true),
            new Rejected(new ErrorCondition("a", "b", Map.of(Symbol.valueOf("DeadLetterReason"), "c"))),
            new TransactionalState().setTxnId(UNKNOWN_TRANSACTION).setOutcome(Accepted.getInstance()),
            null);
    private static final List<byte[]> PAYLOADS = List.of(
            RawPeer.encode(new Properties().setGroupId("a"), new Data(new byte[1])),
            RawPeer.encode(new Properties().setGroupId("a"), new Data(new byte[600])),
            RawPeer.encode(new AmqpValue<>(new Declare())),
            RawPeer.encode(new AmqpValue<>(new Discharge().setTxnId(UNKNOWN_TRANSACTION))),
            RawPeer.requestOf(Map.of("operation", "put-token", "name", "sb://h/q"), "token"),
            RawPeer.requestOf(
                    Map.of("operation", "com.microsoft:peek-message"),
                    Map.of("from-sequence-number", 0L, "message-count", 1)),
            new byte[0]);

    private final Choices choices;
    private final List<Integer> senders = new ArrayList<>();
    private final List<Integer> receivers = new ArrayList<>();
    private int handles;
    private int deliveries;

    private FrameFuzzer(Choices choices) {
        this.choices = choices;
    }

    public static void fuzzerTestOneInput(byte[] data) {
        String answer = OwnEndpoint.exchange(conversation(new Choices(data), 20));
        Outcomes.note(
                answer.contains("x-opt-sequence-number")
                        ? "delivered"
                        : answer.contains("amqp:") ? "error" : "no error");
    }

    public static void fuzzerTearDown() {
        OwnEndpoint.close();
    }

    /** Returns all that a client says, from its header on. Most frames are in order, so that the later ones are reached. */
    static byte[] conversation(Choices choices, int mostSteps) {
        FrameFuzzer client = new FrameFuzzer(choices);
        byte[] stream = joined(
                choices.oneIn(4) ? choices.damaged(SASL) : new byte[0],
                AMQP,
                client.framed(client.open()),
                client.framed(client.begin()));
        for (int steps = choices.below(mostSteps + 1); steps > 0; steps--) {
            stream = joined(stream, client.framed(client.step()));
        }
        return stream;
    }

    private byte[] step() {
        return switch (choices.below(32) / 3) {
            case 0, 1, 2 -> senders.isEmpty() ? attach(Role.SENDER) : transfer();
            case 3, 4, 5 -> receivers.isEmpty() ? attach(Role.RECEIVER) : flow();
            case 6, 7 -> disposition();
            case 8 -> attach(choices.oneIn(2) ? Role.SENDER : Role.RECEIVER);
            case 9 ->
                RawPeer.encode(new Detach()
                        .setHandle(take(choices.oneIn(2) ? senders : receivers))
                        .setClosed(choices.oneIn(2)));
            default ->
                choices.oneOf(
                        List.of(RawPeer.encode(new End()), RawPeer.encode(new Close()), begin(), open(), new byte[0]));
        };
    }

    private byte[] open() {
        String product = choices.oneOf(List.of("other", "QpidJMS", "azure-messaging-servicebus", "azure-servicebus"));
        return RawPeer.encode(new Open()
                .setContainerId("fuzz")
                .setMaxFrameSize(choices.oneIn(4) ? 512 : 65_536)
                .setIdleTimeout(choices.oneIn(8) ? number() : 0)
                .setProperties(Map.of(
                        Symbol.valueOf("product"),
                        product,
                        Symbol.valueOf("com.microsoft:is-client-provider"),
                        choices.oneIn(2))));
    }

    private byte[] begin() {
        return RawPeer.encode(
                new Begin().setNextOutgoingId(0).setIncomingWindow(window()).setOutgoingWindow(100));
    }

    private byte[] attach(Role role) {
        String address = choices.word(ADDRESSES);
        Source source = new Source().setAddress(address).setDynamic(choices.oneIn(32));
        if (address.equals("sessions")) {
            source.setFilter(Collections.singletonMap(
                    Symbol.valueOf("com.microsoft:session-filter"), choices.oneIn(2) ? "a" : null));
        }
        Attach attach = new Attach()
                .setName("link-" + (choices.oneIn(16) ? 0 : handles))
                .setHandle(handles)
                .setRole(role)
                .setInitialDeliveryCount(choices.oneIn(8) ? number() : 0)
                .setSenderSettleMode(choices.oneOf(List.of(SenderSettleMode.values())))
                .setSource(choices.oneIn(32) ? null : source);
        if (choices.oneIn(6)) {
            attach.setTarget(new Coordinator());
        } else if (!choices.oneIn(32)) {
            attach.setTarget(new Target().setAddress(address).setDynamic(choices.oneIn(32)));
        }
        (role == Role.SENDER ? senders : receivers).add(handles++);
        return RawPeer.encode(attach);
    }

    private byte[] transfer() {
        boolean more = choices.oneIn(8);
        Transfer transfer = new Transfer()
                .setHandle(choices.oneOf(senders))
                .setDeliveryId(more ? deliveries : deliveries++)
                .setDeliveryTag(new byte[1])
                .setMessageFormat(choices.oneIn(16) ? 0x8001_3700 : 0)
                .setSettled(choices.oneIn(4))
                .setMore(more)
                .setAborted(choices.oneIn(16))
                .setState(choices.oneIn(8) ? choices.oneOf(STATES) : null);
        return joined(RawPeer.encode(transfer), PAYLOADS.get(choices.below(choices.oneIn(3) ? PAYLOADS.size() : 2)));
    }

    private byte[] flow() {
        Flow flow = new Flow()
                .setNextIncomingId(0)
                .setIncomingWindow(window())
                .setNextOutgoingId(0)
                .setOutgoingWindow(100)
                .setEcho(choices.oneIn(8));
        if (!choices.oneIn(8)) {
            flow.setHandle(choices.oneIn(8) ? choices.below(handles) : choices.oneOf(receivers))
                    .setDeliveryCount(choices.oneIn(4) ? number() : 0)
                    .setLinkCredit(number())
                    .setDrain(choices.oneIn(4));
        }
        return RawPeer.encode(flow);
    }

    private byte[] disposition() {
        Disposition disposition = new Disposition()
                .setRole(choices.oneIn(16) ? Role.SENDER : Role.RECEIVER)
                .setFirst(choices.oneIn(4) ? number() : 0)
                .setSettled(choices.oneIn(2))
                .setState(choices.oneOf(STATES));
        return RawPeer.encode(choices.oneIn(2) ? disposition.setLast(number()) : disposition);
    }

    private int take(List<Integer> links) {
        return links.isEmpty() ? handles : links.remove(choices.below(links.size()));
    }

    private long window() {
        return choices.oneIn(4) ? number() : 100;
    }

    private long number() {
        return choices.oneOf(NUMBERS);
    }

    private byte[] framed(byte[] body) {
        byte[] frame =
                frame(0, choices.oneIn(64) ? choices.below(3) : 0, choices.oneIn(16) ? choices.edited(body) : body);
        return choices.oneIn(128) ? choices.edited(frame) : frame;
    }

    private static byte[] frame(int type, int channel, byte[] body) {
        return ByteBuffer.allocate(8 + body.length)
                .putInt(8 + body.length)
                .put((byte) 2)
                .put((byte) type)
                .putShort((short) channel)
                .put(body)
                .array();
    }
}
