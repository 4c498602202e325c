package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.MethodEntryEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.MethodEntryRequest;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

/** Work is counted, not timed: a debugger counts the calls to the engine's methods in a JVM of its own. */
class DroppedConnectionCostTest {
    private static final int MANY_QUEUES = 1_000;

    @Test
    void aConnectionThatComesAndIsDroppedCostsTheSameHoweverManyQueuesThereAre() throws Exception {
        int withOneQueue = callsToServeAndDrop(1);
        int withManyQueues = callsToServeAndDrop(MANY_QUEUES);

        assertThat(withOneQueue).isPositive();
        // A visit to each queue takes at least one call for each.
        assertThat(withManyQueues).isLessThan(withOneQueue + MANY_QUEUES / 2);
    }

    private static int callsToServeAndDrop(int queues) throws Exception {
        VirtualMachine server = launch(queues);
        try {
            server.resume();
            int port = Integer.parseInt(server.process().inputReader(UTF_8).readLine());
            MethodEntryRequest calls = server.eventRequestManager().createMethodEntryRequest();
            calls.addClassFilter("io.pocketbus.core.*");
            calls.setSuspendPolicy(EventRequest.SUSPEND_NONE);
            calls.enable();

            lockAMessageAndHangUp(port);

            server.exit(0);
            return countCalls(server);
        } finally {
            server.process().destroyForcibly();
        }
    }

    private static VirtualMachine launch(int queues) throws Exception {
        LaunchingConnector launcher = Bootstrap.virtualMachineManager().defaultConnector();
        var arguments = launcher.defaultArguments();
        arguments.get("options").setValue("-cp \"" + System.getProperty("java.class.path") + "\"");
        arguments.get("main").setValue(Server.class.getName() + " " + queues);
        return launcher.launch(arguments);
    }

    private static void lockAMessageAndHangUp(int port) throws IOException {
        try (RawPeer dropped = new RawPeer(port).greet().begin(new Open(), RawPeer.WIDE_WINDOW)) {
            dropped.credit(dropped.attachReceiver("queue-0", SenderSettleMode.UNSETTLED), 2, false);
            dropped.expectMessage();
            dropped.hangUp();
            dropped.expectEnd();
        }
        // One thread serves all connections, so it answers the next only when it has cleared up after the last.
        try (RawPeer next = new RawPeer(port)) {
            next.greet();
        }
    }

    private static int countCalls(VirtualMachine server) throws InterruptedException {
        int count = 0;
        while (true) {
            for (Event event : server.eventQueue().remove()) {
                if (event instanceof VMDisconnectEvent) {
                    return count;
                }
                count += event instanceof MethodEntryEvent ? 1 : 0;
            }
        }
    }

    public static final class Server {
        public static void main(String[] args) throws IOException {
            Pocketbus bus = Pocketbus.create();
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                bus.admin().createQueue("queue-" + i);
            }
            bus.client().getQueueSender("queue-0").sendMessage(ServiceBusMessage.of("a"));
            System.out.println(AmqpEndpoint.start(bus).port());
            System.in.readAllBytes();
        }
    }
}
