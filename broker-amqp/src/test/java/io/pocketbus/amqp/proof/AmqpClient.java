package io.pocketbus.amqp.proof;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.amqp.RawPeer;
import io.pocketbus.proof.concurrency.Chance;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** Speaks AMQP as Microsoft's SDKs do. It never tries anything twice, so each answer is that of one attempt. */
final class AmqpClient implements WireClient {
    private final RawPeer peer;
    private final Integer coordinator;
    private Integer link;
    private Binary transaction;
    private int credit;

    AmqpClient(Socket socket, boolean transacted) throws IOException {
        peer = Transport.begin(socket);
        coordinator = transacted ? attachCoordinator(peer) : null;
    }

    static int attachCoordinator(RawPeer peer) throws IOException {
        return peer.attach(new Attach()
                .setRole(Role.SENDER)
                .setInitialDeliveryCount(0)
                .setSource(new Source())
                .setTarget(new Coordinator()));
    }

    @Override
    public boolean isTransacted() {
        return coordinator != null;
    }

    @Override
    public void send(String address, List<Item> messages) throws Exception {
        if (link == null) {
            link = peer.attachSender(address);
        }
        DeliveryState state = isTransacted() ? inTransaction() : null;
        for (Item message : messages) {
            Properties properties =
                    new Properties().setSubject("" + message.number()).setGroupId(message.session());
            peer.startTransfer(
                    link, RawPeer.encode(properties, new Data(new byte[Chance.between(0, 300)])), false, state);
        }
        for (int answered = 0; answered < messages.size(); ) {
            Disposition answer = answerFrom(Role.RECEIVER);
            assertThat(answer.getState()).isNotInstanceOf(Rejected.class);
            answered += answer.hasLast() ? (int) (answer.getLast() - answer.getFirst()) + 1 : 1;
        }
    }

    @Override
    public List<Item> receive(Inbox inbox, int most) throws Exception {
        if (link == null) {
            attachReceiver(inbox);
        }
        credit += most;
        if (Chance.oneIn(2)) {
            peer.credit(link, credit, false);
            Chance.pause(0, 3);
        }
        peer.credit(link, credit, true);
        List<Item> messages = new ArrayList<>();
        while (messages.size() < most) {
            RawPeer.Frame frame = next();
            if (frame.body() instanceof Transfer transfer) {
                Properties properties = propertiesOf(frame);
                messages.add(new Item(
                        Integer.parseInt(properties.getSubject()), properties.getGroupId(), transfer.getDeliveryId()));
            } else if (frame.body() instanceof Flow flow && flow.getDrain() && flow.getDeliveryCount() == credit) {
                break;
            }
        }
        return messages;
    }

    @Override
    public boolean complete(Item message) throws Exception {
        return settle(
                message, isTransacted() ? inTransaction().setOutcome(Accepted.getInstance()) : Accepted.getInstance());
    }

    @Override
    public void reject(Item message) throws Exception {
        rollBack();
        disposition(message, Chance.oneIn(5) ? new Rejected() : new Modified(true, false));
        answerFrom(Role.SENDER);
    }

    @Override
    public boolean commit() throws Exception {
        return discharge(false);
    }

    @Override
    public void rollBack() throws Exception {
        if (transaction != null) {
            discharge(true);
        }
    }

    @Override
    public void close() throws IOException {
        try (peer) {
            peer.send(new Close());
            peer.expectEnd();
        }
    }

    private void attachReceiver(Inbox inbox) throws IOException {
        Source source = new Source().setAddress(inbox.path());
        if (inbox.usesSessions()) {
            source.setFilter(Collections.singletonMap(Symbol.valueOf("com.microsoft:session-filter"), null));
        }
        link = peer.attach(RawPeer.receiverOf(source)
                .setSenderSettleMode(inbox.deletes() ? SenderSettleMode.SETTLED : SenderSettleMode.UNSETTLED)
                .setProperties(Map.of(Symbol.valueOf("com.microsoft:timeout"), Chance.between(1, 10))));
    }

    private boolean settle(Item message, DeliveryState state) throws Exception {
        disposition(message, state);
        return succeeded(answerFrom(Role.SENDER));
    }

    private void disposition(Item message, DeliveryState state) throws IOException {
        peer.send(new Disposition()
                .setRole(Role.RECEIVER)
                .setFirst((Long) message.handle())
                .setState(state));
    }

    private TransactionalState inTransaction() throws Exception {
        if (transaction == null) {
            transaction = ((Declared) control(new Declare()).getState()).getTxnId();
        }
        return new TransactionalState().setTxnId(transaction);
    }

    private boolean discharge(boolean rollBack) throws Exception {
        Discharge discharge = new Discharge().setTxnId(transaction).setFail(rollBack);
        transaction = null;
        return succeeded(control(discharge));
    }

    private Disposition control(Object request) throws Exception {
        peer.startTransfer(coordinator, RawPeer.encode(new AmqpValue<>(request)), false);
        return answerFrom(Role.RECEIVER);
    }

    private static boolean succeeded(Disposition answer) {
        if (answer.getState() instanceof Rejected rejected) {
            assertThat(conditionOf(rejected.getError())).as(rejected.toString()).endsWith("-lock-lost");
            return false;
        }
        return true;
    }

    private Disposition answerFrom(Role role) throws Exception {
        while (true) {
            if (next().body() instanceof Disposition answer && answer.getRole() == role) {
                return answer;
            }
        }
    }

    private RawPeer.Frame next() throws IOException, Detached {
        RawPeer.Frame frame = peer.next();
        assertThat(frame.body() instanceof Close)
                .as("closed with %s", frame.body())
                .isFalse();
        if (frame.body() instanceof Detach detach) {
            assertThat(conditionOf(detach.getError()))
                    .as(detach.toString())
                    .isIn("com.microsoft:timeout", "com.microsoft:session-lock-lost");
            throw new Detached();
        }
        return frame;
    }

    private static String conditionOf(ErrorCondition error) {
        return error.getCondition().toString();
    }

    private static Properties propertiesOf(RawPeer.Frame frame) {
        Decoder decoder = CodecFactory.getDefaultDecoder();
        while (true) {
            if (decoder.readObject(frame.payload(), decoder.newDecoderState()) instanceof Properties properties) {
                return properties;
            }
        }
    }
}
