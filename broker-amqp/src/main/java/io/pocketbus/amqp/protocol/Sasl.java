package io.pocketbus.amqp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.transport.FrameSocket;
import java.util.function.BiPredicate;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.security.SaslChallenge;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.security.SaslResponse;

/**
 * The exchange that comes before AMQP's. A PLAIN login is checked. Every other mechanism passes and grants nothing:
 * such a client puts its tokens to {@code $cbs}.
 */
public final class Sasl {
    private static final Symbol PLAIN = Symbol.valueOf("PLAIN");
    private static final Symbol[] MECHANISMS = {
        Symbol.valueOf("MSSBCBS"), PLAIN, Symbol.valueOf("ANONYMOUS"), Symbol.valueOf("EXTERNAL")
    };

    private final FrameSocket socket;
    private final FrameWriter frames;
    private final BiPredicate<String, String> logIn;
    private Awaited awaited;

    /** Prepares the exchange, unless the client skips it. {@code logIn} judges a user and a password. */
    public Sasl(FrameSocket socket, BiPredicate<String, String> logIn) {
        this.socket = socket;
        this.logIn = logIn;
        frames = new FrameWriter(socket, 0);
        awaited = socket.skipsSasl() ? Awaited.NOTHING : Awaited.HEADER;
    }

    /** Tells whether the client may go on to AMQP. */
    public boolean hasPassed() {
        return awaited == Awaited.NOTHING;
    }

    /** Takes the protocol header, or the next frame. */
    public void read(byte[] frame) {
        if (awaited == Awaited.HEADER) {
            Connection.answerHeader(socket, frame, FrameSocket.SASL_HEADER);
            frames.sasl(SaslMechanisms.DESCRIPTOR_CODE, (Object) MECHANISMS);
            awaited = Awaited.MECHANISM;
            return;
        }
        Object performative = Frame.read(
                        frame, Frame.SASL, CodecFactory.getDefaultSaslDecoder().newDecoderState())
                .performative();
        if (awaited == Awaited.MECHANISM && performative instanceof SaslInit init) {
            start(init);
        } else if (awaited == Awaited.RESPONSE && performative instanceof SaslResponse response) {
            checkPlain(response.getResponse());
        } else {
            throw ProtocolViolation.illegalState("A SASL frame came out of turn.");
        }
    }

    private void start(SaslInit init) {
        if (!PLAIN.equals(init.getMechanism())) {
            finish(true);
        } else if (init.getInitialResponse() == null) {
            frames.sasl(SaslChallenge.DESCRIPTOR_CODE, (Object) new byte[0]);
            awaited = Awaited.RESPONSE;
        } else {
            checkPlain(init.getInitialResponse());
        }
    }

    /** The response is an identity to act as, which is ignored, a user and a password, with a NUL between them. */
    private void checkPlain(ProtonBuffer response) {
        String[] fields = response.toString(UTF_8).split("\0", 3);
        finish(logIn.test(fields.length > 1 ? fields[1] : "", fields.length > 2 ? fields[2] : ""));
    }

    private void finish(boolean passed) {
        frames.sasl(SaslOutcome.DESCRIPTOR_CODE, (passed ? SaslCode.OK : SaslCode.AUTH).getValue(), null);
        if (passed) {
            awaited = Awaited.NOTHING;
        } else {
            socket.close();
        }
    }

    private enum Awaited {
        HEADER,
        MECHANISM,
        RESPONSE,
        NOTHING
    }
}
