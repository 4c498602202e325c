package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;

import io.pocketbus.AmqpDetails;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.amqp.RawPeer;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.store.Dump;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.qpid.protonj2.buffer.ProtonBufferUtils;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;

/**
 * Any bytes in a transfer are rejected with a reason, or give a message that is delivered, and that keeps its body and
 * properties when it is sent on as it came. The connection outlives them all.
 */
public final class MessageFuzzer {
    /** The bits of a decimal128 can say 35 digits. The format allows 34, so such a value is rounded. */
    private static final Pattern OVERLONG_DECIMAL = Pattern.compile("(\\d\\.?){35}");

    private static MessageFuzzer connected;

    private final Pocketbus bus =
            Pocketbus.builder().time(VirtualTime.startingAt(Instant.EPOCH)).build();
    private final RawPeer peer;
    private final int sender;
    private final int receiver;
    private int received;

    private MessageFuzzer() throws IOException {
        bus.admin().createQueue("q");
        peer = new RawPeer(OwnEndpoint.start(bus)).authenticate().begin(new Open(), RawPeer.WIDE_WINDOW);
        sender = peer.attachSender("q");
        receiver = peer.attachReceiver("q", SenderSettleMode.SETTLED);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        byte[] message = new AmqpBytes(new Choices(data)).message();
        try {
            if (connected == null) {
                connected = new MessageFuzzer();
            }
            Outcomes.note(message.length == 0 ? "empty" : connected.carry(message));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void fuzzerTearDown() throws IOException {
        if (connected != null) {
            connected.peer.close();
            connected.bus.close();
            connected = null;
        }
    }

    private String carry(byte[] message) throws IOException {
        if (peer.transfer(sender, message) instanceof Rejected rejected) {
            check(!rejected.getError().getCondition().toString().equals("amqp:internal-error"), rejected.toString());
            check(bus.inspect("q").isEmpty(), "a rejected message is in the queue");
            return "rejected";
        }
        HeldMessage first = bus.inspect("q").get(0);
        if (first.state() == ServiceBusMessageState.SCHEDULED) {
            bus.client().getQueueSender("q").cancelScheduledMessages(List.of(first.sequenceNumber()));
            return "scheduled";
        }
        check(!(peer.transfer(sender, receive()) instanceof Rejected), "what was delivered cannot be sent on");
        String before = contentOf(first);
        String after = contentOf(bus.inspect("q").get(0));
        check(before.equals(after) || OVERLONG_DECIMAL.matcher(before).find(), before + " has become " + after);
        bus.purge("q");
        return "carried";
    }

    private byte[] receive() throws IOException {
        peer.credit(receiver, ++received, false);
        RawPeer.Frame frame = peer.next();
        while (!(frame.body() instanceof Transfer)) {
            frame = peer.next();
        }
        return ProtonBufferUtils.toByteArray(frame.payload());
    }

    /** Leaves out what a delivery rightly changes: its header and annotations. */
    private static String contentOf(HeldMessage held) {
        return Dump.of(held.message().toBuilder()
                .timeToLive(null)
                .amqp(AmqpDetails.builder().build())
                .build());
    }
}
