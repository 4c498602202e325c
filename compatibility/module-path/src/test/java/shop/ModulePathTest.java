package shop;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import io.pocketbus.test.PocketbusTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@PocketbusTest(queues = {"orders", "shipments"})
class ModulePathTest {
    @Test
    void waitingAndFaultsWorkWhenTheCoreIsANamedModule(Pocketbus bus, ServiceBusClient client, Faults faults) {
        assertEquals("io.pocketbus.core", Pocketbus.class.getModule().getName());
        faults.on("shipments").failNext(1, Operation.SEND, Failure.SERVER_BUSY);
        Shipping.start(client);

        client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).whenIdle().queue("shipments").hasBodies("lamp");
        assertEquals(1, faults.injected().size());
    }

    @Test
    void theEndpointAnswers(Pocketbus bus) throws IOException {
        String saslHeader = "AMQP\3\1\0\0";
        try (AmqpEndpoint endpoint = AmqpEndpoint.start(bus);
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), endpoint.port())) {
            socket.getOutputStream().write(saslHeader.getBytes(StandardCharsets.US_ASCII));

            assertEquals(saslHeader, new String(socket.getInputStream().readNBytes(8), StandardCharsets.US_ASCII));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"io.netty.buffer.ByteBuf", "org.apache.commons.cli.CommandLine", "reactor.core.publisher.Mono"})
    void pocketbusBringsNoLibraryThatCouldClashWithTheApplications(String type) {
        assertThrows(ClassNotFoundException.class, () -> Class.forName(type));
    }
}
