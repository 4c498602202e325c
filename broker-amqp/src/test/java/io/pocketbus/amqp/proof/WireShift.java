package io.pocketbus.amqp.proof;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.amqp.proof.WireClient.Inbox;
import io.pocketbus.amqp.proof.WireClient.Item;
import io.pocketbus.proof.concurrency.Chance;
import io.pocketbus.proof.concurrency.Findings.Incident;
import io.pocketbus.proof.concurrency.Source;
import io.pocketbus.proof.concurrency.Witness;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;

/** The life of one connection with a random protocol and task, through a {@link Relay} that may cut it at any moment. */
final class WireShift {
    private static final int LARGEST_BACKLOG = 2000;

    private final Witness witness;
    private final int port;
    private final SSLContext tls;
    private final boolean leavesNoLocks;
    private final String name = UUID.randomUUID().toString();
    private Incident protocol;
    private WireClient client;
    private boolean inTransaction;
    private int lastDeleted = -1;

    /** @param leavesNoLocks whether to keep to connections whose locks end with them: AMQP, never closed in order */
    WireShift(Witness witness, int port, SSLContext tls, boolean leavesNoLocks) {
        this.witness = witness;
        this.port = port;
        this.tls = tls;
        this.leavesNoLocks = leavesNoLocks;
    }

    void run() {
        try (Relay relay = new Relay(port)) {
            try {
                work(relay.port());
                if (leavesNoLocks || Chance.oneIn(2)) {
                    relay.cut();
                }
            } catch (IOException | JMSException e) {
                if (!relay.wasCut()) {
                    throw e;
                }
                witness.note(inTransaction ? Incident.CUT_IN_A_TRANSACTION : Incident.SOCKET_CUT);
            } finally {
                closeClient();
            }
        } catch (Exception | AssertionError e) {
            witness.fault(e);
        }
    }

    private void work(int relayPort) throws Exception {
        client = connect(relayPort);
        try {
            if (witness.backlog() < LARGEST_BACKLOG && Chance.oneIn(4)) {
                send(Chance.oneOf(Source.TARGETS));
            } else {
                consume(chooseInbox());
            }
        } catch (WireClient.Detached ordinary) {
            // The next shift takes another session.
        }
    }

    private WireClient connect(int relayPort) throws Exception {
        int choice = Chance.between(leavesNoLocks ? 3 : 0, 9);
        if (choice == 0) {
            protocol = Incident.FINISHED_OVER_JMS;
            return new JmsClient(relayPort);
        }
        // A handshake of TLS costs as much as all else that a shift does.
        boolean secure = Chance.oneIn(5);
        if (choice <= 2) {
            protocol = Incident.FINISHED_OVER_HTTP;
            return new RestClient((secure ? Transport.TLS : Transport.PLAIN).connect(relayPort, tls));
        }
        boolean webSocket = Chance.oneIn(3);
        protocol = webSocket
                ? Incident.FINISHED_OVER_WEB_SOCKET
                : secure ? Incident.FINISHED_OVER_TLS : Incident.FINISHED_OVER_AMQP;
        Transport transport = webSocket
                ? secure ? Transport.SECURE_WEB_SOCKET : Transport.WEB_SOCKET
                : secure ? Transport.TLS : Transport.PLAIN;
        Socket socket = transport.connect(relayPort, tls);
        try {
            return new AmqpClient(socket, Chance.oneIn(3));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private void closeClient() {
        try {
            if (client != null) {
                client.close();
            }
        } catch (Exception cutMeanwhile) {
            // Nothing depends on a goodbye.
        }
    }

    /** The sessions are the shift's own, since a send that was cut off could still overtake one of a later shift. */
    private void send(Source target) throws Exception {
        for (int turn = Chance.between(1, 10); turn > 0; turn--) {
            int count = Chance.between(1, 10);
            int first = witness.reserve(count);
            List<Item> messages = IntStream.range(first, first + count)
                    .mapToObj(number -> new Item(number, name, null))
                    .toList();
            if (!client.isTransacted()) {
                witness.sending(target, first, count);
            }
            inTransaction = client.isTransacted();
            client.send(target.address(), messages);
            if (inTransaction && Chance.oneIn(10)) {
                client.rollBack();
            } else {
                if (inTransaction) {
                    // Until now none of them may arrive, whatever happens to the connection.
                    witness.sending(target, first, count);
                    assertThat(commit()).isTrue();
                }
                witness.acknowledged(target, first, count);
            }
            inTransaction = false;
        }
    }

    private Inbox chooseInbox() {
        boolean deadLetters = Chance.oneIn(8);
        Source source = client instanceof AmqpClient || deadLetters
                ? Chance.oneOf(List.of(Source.values()))
                : Chance.oneOf(List.of(Source.QUEUE, Source.SUBSCRIPTION));
        return new Inbox(source, deadLetters, !client.isTransacted() && Chance.oneIn(3));
    }

    private void consume(Inbox inbox) throws Exception {
        boolean goesOn = true;
        for (int turn = Chance.between(1, 30); turn > 0 && goesOn; turn--) {
            int most = client instanceof RestClient ? 1 : Chance.between(1, 10);
            goesOn = inbox.deletes() ? receiveAndDelete(inbox, most) : receiveAndSettle(inbox, most);
        }
    }

    /** The session is not known before its first message comes, so only the events can show that message's order. */
    private boolean receiveAndDelete(Inbox inbox, int most) throws Exception {
        witness.deleting(inbox.source(), most);
        List<Item> messages = client.receive(inbox, most);
        for (Item message : messages) {
            finished(inbox, message, lastDeleted, Incident.DELETED_ON_RECEIPT);
            lastDeleted = message.number();
        }
        witness.deleting(inbox.source(), -most);
        return !messages.isEmpty();
    }

    /** Returns false if there is nothing more, or if going on would put a session out of order. */
    private boolean receiveAndSettle(Inbox inbox, int most) throws Exception {
        List<Item> messages = client.receive(inbox, most);
        long since = witness.now();
        int step = client.isTransacted() ? messages.size() : 1;
        for (int from = 0; from < messages.size(); from += step) {
            if (Chance.oneIn(100)) {
                return false;
            } else if (Chance.oneIn(40)) {
                client.reject(messages.get(from));
                return false;
            } else if (!complete(inbox, messages.subList(from, from + step), since)) {
                return false;
            }
        }
        return !messages.isEmpty();
    }

    /** Completes one message, or all of a transaction. */
    private boolean complete(Inbox inbox, List<Item> messages, long since) throws Exception {
        Source source = inbox.source();
        String session = messages.get(0).session();
        int earlier = inbox.usesSessions() ? witness.latestFinished(source, session) : -1;
        long until = witness.now();
        inTransaction = client.isTransacted();
        for (Item message : inTransaction ? messages : List.<Item>of()) {
            if (!client.complete(message)) {
                return false;
            }
        }
        messages.forEach(message -> witness.completing(source, message.number(), 1));
        boolean completed = inTransaction ? commit() : client.complete(messages.get(0));
        for (Item message : messages) {
            if (completed) {
                finished(inbox, message, earlier, Incident.COMPLETED);
                witness.held(source, inbox.usesSessions() ? session : message.number(), name, since, until);
                earlier = message.number();
            }
            witness.completing(source, message.number(), -1);
        }
        return completed;
    }

    private boolean commit() throws Exception {
        boolean committed = client.commit();
        inTransaction = false;
        if (committed) {
            witness.note(Incident.COMMITTED);
        }
        return committed;
    }

    private void finished(Inbox inbox, Item message, int earlier, Incident how) {
        String session = inbox.usesSessions() ? message.session() : null;
        witness.finished(
                inbox.source(), message.number(), session, earlier, inbox.deadLetters() ? Incident.DEAD_LETTERED : how);
        witness.note(protocol);
        if (session != null) {
            witness.note(Incident.FINISHED_IN_A_SESSION);
        }
    }
}
