package io.pocketbus.amqp.connection;

import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.auth.Grants;
import io.pocketbus.amqp.context.ConnectionBudget;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.amqp.protocol.Connection;
import io.pocketbus.amqp.protocol.Heartbeats;
import io.pocketbus.amqp.protocol.Link;
import io.pocketbus.amqp.protocol.ProtocolViolation;
import io.pocketbus.amqp.protocol.Sasl;
import io.pocketbus.amqp.protocol.Session;
import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.amqp.transport.FrameHandler;
import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.amqp.transport.Limits;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.hooks.RemoteClients;
import io.pocketbus.core.jms.JmsSession;
import io.pocketbus.spi.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.jspecify.annotations.Nullable;

/** One client's connection, from its first header to the loss or orderly end of its socket. */
public final class AmqpConnection implements FrameHandler, Connection.Listener {
    private final FrameSocket socket;
    private final Pocketbus bus;
    private final ConnectionContext context;
    private final LinkRouter router;
    private final Sasl sasl;
    private final Connection connection;
    private final Heartbeats heartbeats;
    private final EventLoop.Timer handshakeDeadline;
    private final RemoteClients remoteClients;
    private Scheduler.@Nullable Cancellable sdkRegistration;

    /** Serves the socket through a connection of its own to the namespace. */
    public AmqpConnection(FrameSocket socket, Pocketbus bus, AccessPolicy policy, Limits limits) {
        this.socket = socket;
        this.bus = bus;
        context = new ConnectionContext(
                socket, Adapters.connect(bus), bus.tier(), new Grants(policy, socket::handshakeFailed));
        remoteClients = RemoteClients.behind(context.broker());
        router = new LinkRouter(context);
        sasl = new Sasl(socket, this::logIn);
        connection = new Connection(socket, limits.idleTimeout().toMillis(), this);
        heartbeats = new Heartbeats(socket, limits.idleTimeout().toMillis());
        handshakeDeadline = socket.loop().schedule(limits.patience().toMillis(), () -> {
            if (!connection.wasOpened() || !context.grants().any()) {
                socket.handshakeFailed("it did not open its connection and show a valid key or token in time.");
                socket.abort("amqp:unauthorized-access", "The connection showed no valid token in time.");
            }
        });
    }

    @Override
    public void onFrame(byte[] frame) {
        remoteClients.noteFrame();
        heartbeats.heard();
        context.frame(frame);
        try {
            if (sasl.hasPassed()) {
                connection.read(frame);
            } else {
                sasl.read(frame);
            }
        } catch (ProtocolViolation violation) {
            socket.abort(violation.condition(), String.valueOf(violation.getMessage()));
        }
        context.output().resumeLinks();
    }

    @Override
    public void onWritten() {
        context.output().forgetFlushed();
    }

    @Override
    public void onWritable() {
        context.output().resumeLinks();
    }

    @Override
    public void onAbort(String condition, String description) {
        connection.close(new ErrorCondition(condition, description));
    }

    @Override
    public void onClosed() {
        handshakeDeadline.cancel();
        heartbeats.stop();
        // What this frees may be for another consumer, so the namespace is not idle in between.
        context.broker().scheduler().beginActivity().run(() -> {
            context.consumers().stopAll();
            context.output().releaseUnflushed();
            // After an orderly close the locks run on (LCK-9). What a loss does to them is the broker's rule.
            if (!connection.wasClosedByClient()) {
                context.broker().lose();
                context.jmsSessions().values().forEach(JmsSession::lose);
            }
            discardAll();
            context.broker().close();
            if (sdkRegistration != null) {
                sdkRegistration.cancel();
            }
        });
    }

    @Override
    public void onOpen(Open asked) {
        context.peer(Peer.of(asked.getProperties()));
        if (context.peer() == Peer.JMS) {
            try {
                router.serveJms(JmsOpening.accept(asked, connection.answer(), bus, context.grants()));
            } catch (ServiceBusException refusal) {
                // Microsoft's JMS library tries again for ever and in silence, so only the log tells its user why.
                socket.handshakeFailed("its JMS connection was refused. " + refusal.getMessage());
                JmsOpening.refuse(connection, refusal);
                return;
            }
        }
        connection.open();
        if (context.peer() == Peer.JAVA_SDK) {
            sdkRegistration = remoteClients.javaSdkConnected(this::sendHeartbeat);
        }
        heartbeats.start(asked.getIdleTimeout());
    }

    @Override
    public void onBegin(Session session) {
        router.begin(session);
        context.budget().hold(ConnectionBudget.OVERHEAD_BYTES);
    }

    @Override
    public void onAttach(Link link) {
        router.attach(link);
    }

    @Override
    public void onEnd(Session session) {
        router.end(session);
        context.budget().release(ConnectionBudget.OVERHEAD_BYTES);
    }

    /** A JMS client may connect again as soon as it has the answer, so its id and subscriptions are freed first. */
    @Override
    public void onClose() {
        if (context.peer() == Peer.JMS) {
            context.broker().scheduler().beginActivity().run(() -> {
                context.consumers().stopAll();
                discardAll();
            });
        }
    }

    private void discardAll() {
        connection.discardSessions();
        router.closeJms();
    }

    private boolean logIn(String user, String password) {
        try {
            context.grants().logIn(user, password);
            return true;
        } catch (ServiceBusAuthenticationException refusal) {
            socket.handshakeFailed("its SASL PLAIN login was refused. " + refusal.getMessage());
            return false;
        }
    }

    /** Wakes the client's I/O thread for the test kit, which may call this from any thread. */
    private CompletableFuture<?> sendHeartbeat() {
        CompletableFuture<Boolean> queued = new CompletableFuture<>();
        Runnable send = () -> {
            socket.writeHeartbeat();
            queued.complete(true);
        };
        if (!socket.loop().execute(send)) {
            queued.complete(false);
        }
        return queued;
    }
}
