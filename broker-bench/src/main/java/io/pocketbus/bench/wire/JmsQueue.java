package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Resources;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.qpid.jms.JmsConnectionExtensions;
import org.apache.qpid.jms.JmsConnectionFactory;

/** A server's queue through Qpid JMS, in transacted sessions. A batch is one transaction. */
public final class JmsQueue implements Broker.Queue {
    private final Connection connection;
    private final String name;

    JmsQueue(int port, String name) throws JMSException {
        this.name = name;
        connection = connect(port);
    }

    /** Asks for Service Bus's JMS 2.0 mode, as Microsoft's factory does. Only the Premium tier grants it. */
    public static Connection connect(int port) throws JMSException {
        JmsConnectionFactory factory = new JmsConnectionFactory("amqp://" + Server.HOST + ":" + port);
        factory.setExtension(
                JmsConnectionExtensions.AMQP_OPEN_PROPERTIES.toString(),
                (connection, uri) -> Map.of("com.microsoft:is-client-provider", true));
        Connection connection = Resources.closeAfterRow(factory.createConnection());
        connection.start();
        return connection;
    }

    public static long numberOf(Message message) throws JMSException {
        return Order.numberOf(message.getBody(byte[].class), message.getIntProperty("amount"));
    }

    @Override
    public Producer producer() throws JMSException {
        Session session = connection.createSession(Session.SESSION_TRANSACTED);
        MessageProducer producer = session.createProducer(session.createQueue(name));
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        return new Producer() {
            @Override
            public void send(long number) throws JMSException {
                BytesMessage message = session.createBytesMessage();
                message.writeBytes(Order.body(number));
                message.setStringProperty("region", Order.region(number));
                message.setStringProperty("product", Order.product(number));
                message.setIntProperty("amount", Order.amount(number));
                producer.send(message);
            }

            @Override
            public void sendBatch(long first, int count) throws Exception {
                Producer.super.sendBatch(first, count);
                session.commit();
            }
        };
    }

    @Override
    public Consumer consumer() throws JMSException {
        Session session = connection.createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = session.createConsumer(session.createQueue(name));
        return new Consumer() {
            @Override
            public boolean receive(Duration wait, LongConsumer handler) throws JMSException {
                Message message = consumer.receive(wait.toMillis());
                if (message != null) {
                    handler.accept(numberOf(message));
                }
                return message != null;
            }

            @Override
            public void receiveAll(int count, LongConsumer handler) throws Exception {
                Consumer.super.receiveAll(count, handler);
                session.commit();
            }
        };
    }
}
