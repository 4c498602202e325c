package io.pocketbus.test.sdk;

import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import jakarta.jms.ConnectionFactory;
import java.util.Map;
import org.apache.qpid.jms.JmsConnectionExtensions;
import org.apache.qpid.jms.JmsConnectionFactory;

/** Sets up Qpid JMS, which is also what Microsoft's JMS library runs on, for the tests on one namespace. */
public final class JmsClients {
    static {
        // Qpid's module has no stable name, so the descriptor cannot require it.
        ClassLoader loader = JmsClients.class.getClassLoader();
        try {
            JmsClients.class
                    .getModule()
                    .addReads(Class.forName("org.apache.qpid.jms.JmsConnectionFactory", false, loader)
                            .getModule());
        } catch (ClassNotFoundException e) {
            throw new NoClassDefFoundError(e.getMessage());
        }
    }

    private final Tier tier;
    private final JmsFollower follower;

    /** Prepares to follow the namespace's JMS clients until it closes. */
    public JmsClients(Pocketbus bus) {
        tier = bus.tier();
        follower = new JmsFollower(Adapters.hooks(bus));
    }

    /** Returns a factory that acts as Microsoft's does: it prefetches nothing, and on Premium gets JMS 2.0 mode. */
    public ConnectionFactory connectionFactory(int port) {
        JmsConnectionFactory factory =
                new JmsConnectionFactory("amqp://localhost:" + port + "?jms.prefetchPolicy.all=0");
        if (tier == Tier.PREMIUM) {
            factory.setExtension(
                    JmsConnectionExtensions.AMQP_OPEN_PROPERTIES.toString(),
                    (connection, uri) -> Map.of("com.microsoft:is-client-provider", true));
        }
        follow(factory);
        return factory;
    }

    /** Makes waiting see the listeners and sends of the factory's connections, unless it has a tracer of its own. */
    public void follow(JmsConnectionFactory factory) {
        // Qpid would compare a message's expiry with the real clock, which the namespace does not follow.
        factory.setLocalMessageExpiry(false);
        if (factory.getTracer() == null) {
            factory.setTracer(follower);
        }
    }
}
