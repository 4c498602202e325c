package io.pocketbus.amqp.proof;

import static io.pocketbus.amqp.proof.Flood.BUDGET;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.Map;
import org.apache.qpid.jms.JmsConnectionExtensions;
import org.apache.qpid.jms.JmsConnectionFactory;

/** Floods through Qpid JMS, in the JMS 2.0 mode that Microsoft's library asks for. */
final class JmsFloods {
    private static final String HOLDS_TOO_MUCH = "hold more than|holds more than";
    private static final String TEXT = "x".repeat(50_000);
    private static final String SELECTOR = "a = 1" + " OR a+a>a".repeat(100);

    private interface Step {
        void take(Session session, int count) throws JMSException;
    }

    private JmsFloods() {}

    static List<Flood> all() {
        return List.of(
                flood("messages", BUDGET, Session.AUTO_ACKNOWLEDGE, JmsFloods::send),
                flood("uncommitted messages", "at most 100 messages", Session.SESSION_TRANSACTED, JmsFloods::send),
                flood(
                        "selectors",
                        HOLDS_TOO_MUCH,
                        Session.AUTO_ACKNOWLEDGE,
                        (session, count) -> session.createConsumer(session.createQueue("q"), SELECTOR)),
                flood(
                        "subscriptions",
                        BUDGET,
                        Session.AUTO_ACKNOWLEDGE,
                        (session, count) -> session.createSharedDurableConsumer(
                                        session.createTopic("t" + count / 1000), "s" + count, SELECTOR)
                                .close()),
                flood(
                        "temporary queues",
                        "1000 queues and topics",
                        Session.AUTO_ACKNOWLEDGE,
                        (session, count) -> session.createTemporaryQueue()));
    }

    private static void send(Session session, int count) throws JMSException {
        try (MessageProducer producer = session.createProducer(session.createQueue("q"))) {
            producer.send(session.createTextMessage(TEXT));
        }
    }

    private static Flood flood(String name, String end, int mode, Step step) {
        return new Flood(name + " over JMS", end, server -> {
            JmsConnectionFactory factory =
                    new JmsConnectionFactory("amqp://localhost:" + server.port() + "?jms.forceSyncSend=true");
            factory.setExtension(
                    JmsConnectionExtensions.AMQP_OPEN_PROPERTIES.toString(),
                    (connection, uri) -> Map.of("com.microsoft:is-client-provider", true));
            Connection connection = server.closedAfterwards(factory.createConnection());
            Session session = connection.createSession(mode);
            try {
                for (int count = 0; ; count++) {
                    step.take(session, count);
                }
            } catch (JMSException refusal) {
                return refusal.getMessage() + " " + refusal.getCause();
            }
        });
    }
}
