package io.pocketbus.amqp.jms;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.core.Tier;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmsTransportsTest extends JmsFixture {
    @ParameterizedTest
    @ValueSource(strings = {"amqp", "amqps", "amqpws", "amqpwss"})
    void qpidSendsAndReceivesOverEachOfItsTransports(String scheme) throws JMSException {
        start(Tier.STANDARD);
        bus.admin().createQueue("orders");
        JmsConnectionFactory qpid = new JmsConnectionFactory(KEY_NAME, KEY, scheme + "://localhost:" + endpoint.port());
        qpid.setSslContext(endpoint.sslContext());
        Session session = connect(qpid).createSession();
        Queue orders = session.createQueue("orders");

        send(session, orders, "red");

        assertThat(next(session.createConsumer(orders)).getBody(String.class)).isEqualTo("red");
    }
}
