package io.pocketbus.amqp.connection;

import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.amqp.auth.Grants;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.amqp.protocol.Connection;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.jms.ClientIdInUseException;
import io.pocketbus.core.jms.JmsClient;
import io.pocketbus.core.jms.JmsConnection;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;

/** Reads a JMS client's {@code open} frame, and prepares the answer. */
final class JmsOpening {

    private static final Symbol ESTABLISHMENT_FAILED = Symbol.valueOf("amqp:connection-establishment-failed");

    private JmsOpening() {}

    /** Connects the client, or throws. Without {@code ANONYMOUS-RELAY}, Qpid attaches a link for each destination. */
    static JmsConnection accept(Open asked, Open answer, Pocketbus bus, Grants grants) {
        Map<Symbol, Object> properties = asked.getProperties();
        JmsConnection jms = Adapters.connectJms(
                bus,
                new JmsClient(
                        asked.getContainerId(),
                        Objects.equals(properties.get(Peer.JMS_PROVIDER), true),
                        new JmsClient.AutoDelete(
                                idle(properties, "queue"), idle(properties, "topic"), idle(properties, "subscriber")),
                        path -> grants.require(path, Right.MANAGE)));
        if (jms.isJms2()) {
            answer.setOfferedCapabilities(Symbol.valueOf("DELAYED_DELIVERY"), Symbol.valueOf("SHARED-SUBS"));
        }
        return jms;
    }

    /** Opens and closes. The property makes Qpid wait for the error, rather than take the connection for open. */
    static void refuse(Connection connection, RuntimeException reason) {
        Failure failure = Failure.of(reason);
        Map<Symbol, Object> info = reason instanceof ClientIdInUseException
                ? Map.of(Symbol.valueOf("invalid-field"), Symbol.valueOf("container-id"))
                : null;
        connection.answer().setProperties(Map.of(ESTABLISHMENT_FAILED, true));
        connection.close(new ErrorCondition(Symbol.valueOf(failure.condition()), failure.description(), info));
    }

    private static Duration idle(Map<Symbol, Object> properties, String kind) {
        Symbol name = Symbol.valueOf("com.microsoft:" + kind + "-auto-delete-on-idle-duration-in-seconds");
        return properties.get(name) instanceof Number seconds
                ? Duration.ofSeconds(seconds.longValue())
                : EntityOptions.UNLIMITED;
    }
}
