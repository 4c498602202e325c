package io.pocketbus.amqp.peers;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncoderState;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.apache.qpid.protonj2.engine.EngineHandler;
import org.apache.qpid.protonj2.engine.EngineHandlerContext;
import org.apache.qpid.protonj2.engine.OutgoingAMQPEnvelope;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Gives every outgoing performative and error all of its fields, as Azure does. protonj2 leaves off those at the end
 * that are not set, but the Python SDK before 7.15 reads them by position (WIRE-36). Setting the last field to its
 * default is enough, and leaves it to protonj2 to keep a transfer within the frame size.
 */
public final class FullFieldLists implements EngineHandler {
    private static final int FRAME_HEADER_BYTES = 8;
    private static final int LIST_HEADER_BYTES = 2;

    /** Creates the handler for one connection's pipeline. */
    public FullFieldLists() {}

    @Override
    public void handleWrite(EngineHandlerContext context, OutgoingAMQPEnvelope frame) {
        Performative body = frame.getBody();
        if (body instanceof Detach detach && detach.getError() == null) {
            UnsignedInteger handle = UnsignedInteger.valueOf(detach.getHandle());
            writeWithNullError(context, frame, Detach.DESCRIPTOR_CODE, handle, detach.getClosed());
        } else if (body instanceof End end && end.getError() == null) {
            writeWithNullError(context, frame, End.DESCRIPTOR_CODE);
        } else if (body instanceof Close close && close.getError() == null) {
            writeWithNullError(context, frame, Close.DESCRIPTOR_CODE);
        } else {
            setLastField(body);
            context.fireWrite(frame);
        }
    }

    private static void setLastField(Performative body) {
        if (body instanceof Transfer transfer) {
            transfer.setBatchable(false);
        } else if (body instanceof Disposition disposition) {
            disposition.setBatchable(false);
            if (disposition.getState() instanceof Rejected rejected && rejected.getError() != null) {
                disposition.setState(new Rejected(full(rejected.getError())));
            }
        } else if (body instanceof Flow flow) {
            flow.setProperties(orEmpty(flow.getProperties()));
        } else if (body instanceof Attach attach) {
            attach.setProperties(orEmpty(attach.getProperties()));
        } else if (body instanceof Begin begin) {
            // Python computes with the handle-max, so a null will not do for it.
            begin.setHandleMax(begin.getHandleMax()).setProperties(orEmpty(begin.getProperties()));
        } else if (body instanceof Open open) {
            open.setProperties(orEmpty(open.getProperties()));
        } else if (body instanceof Detach detach) {
            detach.setError(full(detach.getError()));
        } else if (body instanceof End end) {
            end.setError(full(end.getError()));
        } else if (body instanceof Close close) {
            close.setError(full(close.getError()));
        }
    }

    private static ErrorCondition full(ErrorCondition error) {
        return new ErrorCondition(
                error.getCondition(), Objects.requireNonNullElse(error.getDescription(), ""), orEmpty(error.getInfo()));
    }

    private static <K, V> Map<K, V> orEmpty(@Nullable Map<K, V> map) {
        return map == null ? Map.of() : map;
    }

    /** An error has no default to set, so a performative that ends in none is encoded here. */
    private static void writeWithNullError(
            EngineHandlerContext context, OutgoingAMQPEnvelope frame, UnsignedLong descriptor, Object... fields) {
        Encoder encoder = CodecFactory.getDefaultEncoder();
        EncoderState state = encoder.newEncoderState();
        ProtonBuffer out = ProtonBufferAllocator.defaultAllocator().allocate(32);
        out.writeInt(0).writeByte((byte) (FRAME_HEADER_BYTES / Integer.BYTES));
        out.writeByte(OutgoingAMQPEnvelope.AMQP_FRAME_TYPE).writeShort((short) frame.getChannel());
        out.writeByte(EncodingCodes.DESCRIBED_TYPE_INDICATOR);
        encoder.writeUnsignedLong(out, state, descriptor);
        int listAt = out.getWriteOffset();
        out.writeByte(EncodingCodes.LIST8).writeByte((byte) 0).writeByte((byte) (fields.length + 1));
        Arrays.stream(fields).forEach(field -> encoder.writeObject(out, state, field));
        encoder.writeNull(out, state);
        out.setByte(listAt + 1, (byte) (out.getWriteOffset() - listAt - LIST_HEADER_BYTES));
        out.setInt(0, out.getWriteOffset());
        context.fireWrite(out.convertToReadOnly(), frame::handleOutgoingFrameWriteComplete);
    }
}
