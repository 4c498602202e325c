package io.pocketbus.amqp.proof;

import io.pocketbus.proof.concurrency.Chance;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.jms.JmsConnectionFactory;

/** Qpid JMS with a transacted session, since JMS hears of no other acknowledgement whether it took effect. */
final class JmsClient implements WireClient {
    private final Connection connection;
    private final Session session;
    private MessageProducer producer;
    private MessageConsumer consumer;

    JmsClient(int port) throws JMSException {
        String options = "?jms.forceSyncSend=true&jms.prefetchPolicy.all=" + (Chance.oneIn(2) ? 0 : 10);
        connection = new JmsConnectionFactory("amqp://localhost:" + port + options).createConnection();
        try {
            connection.start();
            session = connection.createSession(Session.SESSION_TRANSACTED);
        } catch (JMSException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public boolean isTransacted() {
        return true;
    }

    @Override
    public void send(String address, List<Item> messages) throws JMSException {
        if (producer == null) {
            producer = session.createProducer(
                    address.equals("events") ? session.createTopic(address) : session.createQueue(address));
        }
        for (Item item : messages) {
            Message message = session.createTextMessage("x".repeat(Chance.between(0, 300)));
            message.setJMSType("" + item.number());
            message.setStringProperty("JMSXGroupID", item.session());
            producer.send(message);
        }
    }

    @Override
    public List<Item> receive(Inbox inbox, int most) throws JMSException {
        if (consumer == null) {
            consumer = session.createConsumer(session.createQueue(inbox.path()));
        }
        List<Item> messages = new ArrayList<>();
        for (Message next; messages.size() < most && (next = consumer.receive(Chance.between(1, 3))) != null; ) {
            messages.add(new Item(Integer.parseInt(next.getJMSType()), null, next));
        }
        return messages;
    }

    /** A commit completes all that has been received. */
    @Override
    public boolean complete(Item message) {
        return true;
    }

    @Override
    public void reject(Item message) throws JMSException {
        rollBack();
    }

    @Override
    public boolean commit() throws JMSException {
        try {
            session.commit();
            return true;
        } catch (TransactionRolledBackException e) {
            if (!e.getMessage().contains("lock")) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public void rollBack() throws JMSException {
        session.rollback();
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }
}
