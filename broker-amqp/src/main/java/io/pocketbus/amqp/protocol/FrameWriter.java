package io.pocketbus.amqp.protocol;

import io.pocketbus.AmqpUnsigned;
import io.pocketbus.amqp.messages.Described;
import io.pocketbus.amqp.messages.ValueWriter;
import io.pocketbus.amqp.messages.ValueWriter.Compound;
import io.pocketbus.amqp.transport.FrameSocket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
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
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the frames of one channel. Every performative and error gets all of its fields, as on Azure, since the Python
 * SDK before 7.15 reads them by position (WIRE-36).
 */
final class FrameWriter {
    /** More than the frame's header and a transfer with the longest tag can take. */
    static final int TRANSFER_OVERHEAD = 96;

    private static final int USUAL_BYTES = 64;

    /** Serves the two frames that most messages need, which are always small. */
    private final ValueWriter forDeliveries = new ValueWriter(USUAL_BYTES);

    private final FrameSocket socket;
    private final int channel;

    FrameWriter(FrameSocket socket, int channel) {
        this.socket = socket;
        this.channel = channel;
    }

    void open(Open open) {
        write(
                Open.DESCRIPTOR_CODE,
                open.getContainerId(),
                open.getHostname(),
                uint(open.getMaxFrameSize()),
                ushort(open.getChannelMax()),
                uint(open.getIdleTimeout()),
                open.getOutgoingLocales(),
                open.getIncomingLocales(),
                open.getOfferedCapabilities(),
                open.getDesiredCapabilities(),
                orEmpty(open.getProperties()));
    }

    /** Python computes with the handle-max, so a null will not do for it. */
    void begin(Begin begin) {
        write(
                Begin.DESCRIPTOR_CODE,
                ushort(channel),
                uint(begin.getNextOutgoingId()),
                uint(begin.getIncomingWindow()),
                uint(begin.getOutgoingWindow()),
                uint(begin.getHandleMax()),
                begin.getOfferedCapabilities(),
                begin.getDesiredCapabilities(),
                orEmpty(begin.getProperties()));
    }

    void attach(Attach attach) {
        write(
                Attach.DESCRIPTOR_CODE,
                attach.getName(),
                uint(attach.getHandle()),
                attach.getRole().getValue(),
                attach.getSenderSettleMode().getValue(),
                attach.getReceiverSettleMode().getValue(),
                attach.getSource(),
                attach.getTarget(),
                attach.getUnsettled(),
                attach.getIncompleteUnsettled(),
                attach.getRole() == Role.SENDER ? uint(attach.getInitialDeliveryCount()) : null,
                attach.getMaxMessageSize(),
                attach.getOfferedCapabilities(),
                attach.getDesiredCapabilities(),
                orEmpty(attach.getProperties()));
    }

    void flow(Flow flow) {
        boolean ofLink = flow.hasHandle();
        write(
                Flow.DESCRIPTOR_CODE,
                uint(flow.getNextIncomingId()),
                uint(flow.getIncomingWindow()),
                uint(flow.getNextOutgoingId()),
                uint(flow.getOutgoingWindow()),
                ofLink ? uint(flow.getHandle()) : null,
                ofLink ? uint(flow.getDeliveryCount()) : null,
                ofLink ? uint(flow.getLinkCredit()) : null,
                /* available */ null,
                flow.getDrain(),
                flow.getEcho(),
                orEmpty(flow.getProperties()));
    }

    /** Each frame of a delivery repeats its id and tag, since Python takes both from the last frame that has an id. */
    void transfer(int handle, int deliveryId, byte[] tag, boolean settled, boolean more, ByteBuffer payload) {
        ValueWriter out = forDeliveries.clear();
        Compound fields = out.described(Transfer.DESCRIPTOR_CODE.longValue()).beginList();
        out.uint(handle)
                .uint(deliveryId)
                .binary(tag)
                .uint(/* message format */ 0)
                .bool(settled)
                .bool(more);
        // The receiver's settle mode and the state; then resume, aborted and batchable.
        out.none().none().bool(false).bool(false).bool(false);
        socket.writeFrame(Frame.AMQP, channel, out.end(fields).result(), payload);
    }

    void disposition(Role role, int deliveryId, boolean settled, @Nullable DeliveryState state) {
        ValueWriter out = state instanceof Accepted ? forDeliveries.clear() : new ValueWriter(USUAL_BYTES);
        Compound fields = out.described(Disposition.DESCRIPTOR_CODE.longValue()).beginList();
        out.bool(role.getValue()).uint(deliveryId).none().bool(settled);
        if (state instanceof Accepted) {
            out.end(out.described(Accepted.DESCRIPTOR_CODE.longValue()).beginList());
        } else if (state instanceof Rejected rejected && rejected.getError() != null) {
            out.value(list(Rejected.DESCRIPTOR_CODE, error(rejected.getError())));
        } else {
            out.value(state);
        }
        out.bool(/* batchable */ false);
        socket.writeFrame(Frame.AMQP, channel, out.end(fields).result(), FrameSocket.NOTHING);
    }

    void detach(int handle, boolean closed, @Nullable ErrorCondition error) {
        write(Detach.DESCRIPTOR_CODE, uint(handle), closed, error(error));
    }

    void end() {
        write(End.DESCRIPTOR_CODE, error(null));
    }

    void close(@Nullable ErrorCondition error) {
        write(Close.DESCRIPTOR_CODE, error(error));
    }

    void sasl(UnsignedLong descriptor, @Nullable Object... fields) {
        write(Frame.SASL, list(descriptor, fields));
    }

    private void write(UnsignedLong descriptor, @Nullable Object... fields) {
        write(Frame.AMQP, list(descriptor, fields));
    }

    private void write(int type, Described performative) {
        socket.writeFrame(
                type, channel, new ValueWriter(USUAL_BYTES).value(performative).result(), FrameSocket.NOTHING);
    }

    private static @Nullable Described error(@Nullable ErrorCondition error) {
        return error == null
                ? null
                : list(
                        ErrorCondition.DESCRIPTOR_CODE,
                        error.getCondition(),
                        Objects.requireNonNullElse(error.getDescription(), ""),
                        orEmpty(error.getInfo()));
    }

    private static Described list(UnsignedLong descriptor, @Nullable Object... fields) {
        return Described.list(descriptor.longValue(), fields);
    }

    private static AmqpUnsigned uint(long value) {
        return new AmqpUnsigned(32, Integer.toUnsignedLong((int) value));
    }

    private static AmqpUnsigned ushort(int value) {
        return new AmqpUnsigned(16, value);
    }

    private static Map<?, ?> orEmpty(@Nullable Map<?, ?> map) {
        return map == null ? Map.of() : map;
    }
}
