package io.pocketbus.amqp.management;

import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.messages.OutgoingMessages;
import io.pocketbus.internal.Calls;
import io.pocketbus.spi.EntityPath;
import java.util.Map;

/** Lets the tests of other packages make a request of a $management node without a socket. */
public final class ManagementAccess {
    private ManagementAccess() {}

    /** Throws the refusal if there is one, and fails if the reply cannot be sent and read. */
    public static void perform(ConnectionContext context, String path, String operation, Map<String, ?> body) {
        EntityNode node = new EntityNode(context, EntityPath.parse(path));
        Reply reply;
        try {
            reply = Calls.await(node.perform(
                    "com.microsoft:" + operation, new Request("The body", body, context.reader()), null, null));
        } finally {
            node.close();
        }
        try {
            context.reader().readMessage(OutgoingMessages.reply("id", Map.of(), reply.body()));
        } catch (RuntimeException e) {
            throw new AssertionError("The reply to " + operation + " cannot be sent and read", e);
        }
    }
}
