package io.pocketbus.amqp.connection;

import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.auth.Grants;
import io.pocketbus.amqp.context.ConnectionBudget;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.amqp.transport.FrameHandler;
import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.amqp.transport.Limits;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.hooks.RemoteClients;
import io.pocketbus.spi.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBufferAllocator;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.engine.exceptions.EngineStateException;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** One client's connection, from its first header to the loss or orderly end of its socket. */
public final class AmqpConnection implements FrameHandler {
    private static final int MAX_CHANNEL = 4_999;
    /** Keeps a peer from having heartbeats sent to it without pause. */
    private static final long SHORTEST_TICK_MILLIS = 50;

    private static final byte[] EMPTY_FRAME = {0, 0, 0, 8, 2, 0, 0, 0};

    private final FrameSocket socket;
    private final Pocketbus bus;
    private final ConnectionContext context;
    private final LinkRouter router;
    private final Engine engine;
    private final FrameWatch watch;
    private final Connection connection;
    private final EventLoop.Timer handshakeDeadline;
    private final RemoteClients remoteClients;
    private EventLoop.@Nullable Timer nextTick;
    private Scheduler.@Nullable Cancellable sdkRegistration;

    /** Serves the socket through a connection of its own to the namespace. */
    public AmqpConnection(FrameSocket socket, Pocketbus bus, AccessPolicy policy, Limits limits) {
        this.socket = socket;
        this.bus = bus;
        engine = Engines.create(socket.skipsSasl());
        context = new ConnectionContext(
                socket, Adapters.connect(bus), bus.tier(), new Grants(policy, socket::handshakeFailed));
        remoteClients = RemoteClients.behind(context.broker());
        router = new LinkRouter(context, engine.connection());
        watch = new FrameWatch(socket, engine.pipeline());
        engine.outputConsumer(socket::write);
        // The engine has told the peer what it did wrong; closeIfOver() does the rest.
        engine.errorHandler(failed -> {});
        if (!socket.skipsSasl()) {
            engine.saslDriver().server().setListener(new Sasl(socket, context.grants()));
        }
        connection = engine.start()
                .setContainerId("pocketbus")
                .setMaxFrameSize(FrameSocket.MAX_FRAME_BYTES)
                .setChannelMax(MAX_CHANNEL)
                .setIdleTimeout(limits.idleTimeout().toMillis())
                .openHandler(opened -> onOpen())
                .closeHandler(closed -> onClose())
                .sessionOpenHandler(this::onBegin)
                .senderOpenHandler(this::onAttach)
                .receiverOpenHandler(this::onAttach);
        handshakeDeadline = socket.loop().schedule(limits.patience().toMillis(), () -> {
            if (!connection.isRemotelyOpen() || !context.grants().any()) {
                socket.handshakeFailed("it did not open its connection and show a valid key or token in time.");
                socket.abort("amqp:unauthorized-access", "The connection showed no valid token in time.");
            }
        });
    }

    @Override
    public void onFrame(byte[] frame) {
        remoteClients.noteFrame();
        context.frame(frame);
        try {
            engine.ingest(ProtonByteArrayBufferAllocator.wrapped(frame).convertToReadOnly());
        } catch (EngineStateException violation) {
            socket.close();
            return;
        }
        if (!closeIfOver()) {
            context.output().resumeLinks();
        }
    }

    @Override
    public void onWritable() {
        context.output().resumeLinks();
    }

    @Override
    public void onAbort(String condition, String description) {
        if (engine.isRunning()) {
            connection.setCondition(new ErrorCondition(condition, description)).close();
        }
    }

    @Override
    public void onClosed() {
        handshakeDeadline.cancel();
        if (nextTick != null) {
            nextTick.cancel();
        }
        // What this frees may be for another consumer, so the namespace is not idle in between.
        context.broker().scheduler().beginActivity().run(() -> {
            context.consumers().stopAll();
            context.output().releaseUnflushed();
            // After an orderly close the locks run on (LCK-9). What a loss does to them is the broker's rule.
            if (!connection.isRemotelyClosed()) {
                context.broker().lose();
                router.loseJmsSessions();
            }
            router.discardAll();
            context.broker().close();
            if (sdkRegistration != null) {
                sdkRegistration.cancel();
            }
        });
        engine.shutdown();
    }

    private void onOpen() {
        context.peer(Peer.of(connection.getRemoteProperties()));
        if (context.peer() == Peer.JMS) {
            try {
                router.serveJms(JmsOpening.accept(connection, bus, context.grants()));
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
        tick();
    }

    /** A JMS client may connect again as soon as it has the answer, so its id and subscriptions are freed first. */
    private void onClose() {
        if (context.peer() == Peer.JMS) {
            context.broker().scheduler().beginActivity().run(() -> {
                context.consumers().stopAll();
                router.discardAll();
            });
        }
        connection.close();
    }

    /** Wakes the client's I/O thread for the test kit, which may call this from any thread. */
    private CompletableFuture<?> sendHeartbeat() {
        CompletableFuture<Boolean> queued = new CompletableFuture<>();
        Runnable send = () -> {
            socket.write(ProtonByteArrayBufferAllocator.wrapped(EMPTY_FRAME.clone()));
            queued.complete(true);
        };
        if (!socket.loop().execute(send)) {
            queued.complete(false);
        }
        return queued;
    }

    /** Sends heartbeats and notices silence, in real time (WIRE-3). */
    private void tick() {
        long now = socket.loop().millis();
        long next = engine.tick(now);
        if (!closeIfOver()) {
            nextTick =
                    socket.loop().schedule(Math.max(next - now, SHORTEST_TICK_MILLIS), () -> socket.guard(this::tick));
        }
    }

    private void onBegin(Session session) {
        int weight = ConnectionBudget.OVERHEAD_BYTES + context.frame().length;
        session.closeHandler(ended -> {
            router.discardLinksOf(session);
            context.budget().release(weight);
            session.close();
        });
        session.localCloseHandler(failed -> router.discardLinksOf(session));
        router.begin(session);
        session.open();
        context.budget().hold(weight);
    }

    private void onAttach(Link<?> link) {
        watch.watch(link);
        router.attach(link);
    }

    private boolean closeIfOver() {
        boolean over = !engine.isRunning() || connection.isLocallyClosed() || connection.isRemotelyClosed();
        if (over) {
            socket.close();
        }
        return over;
    }
}
