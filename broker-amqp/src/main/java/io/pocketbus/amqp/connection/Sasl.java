package io.pocketbus.amqp.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.amqp.auth.Grants;
import io.pocketbus.amqp.transport.FrameSocket;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.engine.exceptions.ProtocolViolationException;
import org.apache.qpid.protonj2.engine.sasl.SaslOutcome;
import org.apache.qpid.protonj2.engine.sasl.SaslServerContext;
import org.apache.qpid.protonj2.engine.sasl.SaslServerListener;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AMQPHeader;
import org.jspecify.annotations.Nullable;

/**
 * Checks a PLAIN login, which then covers its connection. Every other mechanism passes and grants nothing: such a
 * client puts its tokens to {@code $cbs}.
 */
final class Sasl implements SaslServerListener {
    private static final String PLAIN = "PLAIN";

    private final FrameSocket socket;
    private final Grants grants;
    private boolean challenged;

    Sasl(FrameSocket socket, Grants grants) {
        this.socket = socket;
        this.grants = grants;
    }

    @Override
    public void handleSaslHeader(SaslServerContext context, AMQPHeader header) {
        context.sendMechanisms(new String[] {"MSSBCBS", PLAIN, "ANONYMOUS", "EXTERNAL"});
    }

    @Override
    public void handleSaslInit(SaslServerContext context, Symbol mechanism, @Nullable ProtonBuffer initialResponse) {
        if (!mechanism.toString().equals(PLAIN)) {
            context.sendOutcome(SaslOutcome.SASL_OK, null);
        } else if (initialResponse == null) {
            challenged = true;
            context.sendChallenge(ProtonBufferAllocator.defaultAllocator().allocate(0));
        } else {
            logIn(context, initialResponse);
        }
    }

    @Override
    public void handleSaslResponse(SaslServerContext context, ProtonBuffer response) {
        if (!challenged) {
            throw new ProtocolViolationException("A SASL response came without a challenge.");
        }
        logIn(context, response);
    }

    /** The response is an identity to act as, which is ignored, a user and a password, with a NUL between them. */
    private void logIn(SaslServerContext context, ProtonBuffer response) {
        String[] fields = response.toString(UTF_8).split("\0", 3);
        try {
            grants.logIn(fields.length > 1 ? fields[1] : "", fields.length > 2 ? fields[2] : "");
        } catch (ServiceBusAuthenticationException refusal) {
            socket.handshakeFailed("its SASL PLAIN login was refused. " + refusal.getMessage());
            context.sendOutcome(SaslOutcome.SASL_AUTH, null);
            socket.close();
            return;
        }
        context.sendOutcome(SaslOutcome.SASL_OK, null);
    }
}
