package io.pocketbus.amqp.context;

import io.pocketbus.amqp.auth.Grants;
import io.pocketbus.amqp.messages.ClientClock;
import io.pocketbus.amqp.messages.IncomingMessages;
import io.pocketbus.amqp.messages.ValueReader;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.amqp.protocol.Session;
import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.core.Tier;
import io.pocketbus.core.jms.JmsSession;
import io.pocketbus.spi.Connection;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the links of one AMQP connection share. */
public final class ConnectionContext {
    private static final int MB = 1024 * 1024;

    private final Connection broker;
    private final Grants grants;
    private final int largestTransfer;
    private final ConnectionBudget budget;
    private final IoThread ioThread;
    private final Output output;
    private final Transactions transactions;
    private final ClientClock clock;
    private final Consumers consumers = new Consumers();
    private final Map<Session, JmsSession> jmsSessions = new LinkedHashMap<>();
    private final ValueReader reader = new ValueReader();
    private Peer peer = Peer.OTHER;
    private byte[] frame = {};

    /** Creates the state of a new connection to a namespace of that tier. */
    public ConnectionContext(FrameSocket socket, Connection broker, Tier tier, Grants grants) {
        this.broker = broker;
        this.grants = grants;
        largestTransfer = tier == Tier.PREMIUM ? 101 * MB : 2 * MB;
        budget = new ConnectionBudget(socket, grants, largestTransfer);
        ioThread = new IoThread(socket, broker.scheduler());
        output = new Output(socket);
        transactions = new Transactions(broker, budget);
        clock = new ClientClock(broker);
    }

    /** Returns the connection to the namespace. */
    public Connection broker() {
        return broker;
    }

    /** Returns what the client's credentials allow. */
    public Grants grants() {
        return grants;
    }

    /** Returns the account of the memory that is held for the client. */
    public ConnectionBudget budget() {
        return budget;
    }

    /** Returns the thread on which all of this connection's work is done. */
    public IoThread ioThread() {
        return ioThread;
    }

    /** Returns what is waiting to leave through the socket. */
    public Output output() {
        return output;
    }

    /** Returns the client's open transactions. */
    public Transactions transactions() {
        return transactions;
    }

    /** Returns the client's open receivers. */
    public Consumers consumers() {
        return consumers;
    }

    /** Returns the JMS session that each AMQP session of a JMS client is. */
    public Map<Session, JmsSession> jmsSessions() {
        return jmsSessions;
    }

    /** Returns the translation between the client's clock and the namespace's. */
    public ClientClock clock() {
        return clock;
    }

    /** Returns this connection's reader of values. */
    public ValueReader reader() {
        return reader;
    }

    /** Returns a maker of messages from what this client sends. */
    public IncomingMessages incomingMessages() {
        return new IncomingMessages(peer);
    }

    /** Returns a size that no transfer which the tier could accept reaches. */
    public int largestTransfer() {
        return largestTransfer;
    }

    /** Returns the client's library. */
    public Peer peer() {
        return peer;
    }

    /** Notes the client's library, which its {@code open} frame has told. */
    public void peer(Peer value) {
        peer = value;
    }

    /** Returns the frame that is being handled. */
    public byte[] frame() {
        return frame;
    }

    /** Notes the frame that is about to be handled. */
    public void frame(byte[] value) {
        frame = value;
    }
}
