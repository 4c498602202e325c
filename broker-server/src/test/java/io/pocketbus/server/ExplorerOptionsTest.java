package io.pocketbus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.core.BrokerEvent.Kind;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExplorerOptionsTest {
    private Server server;

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theExplorerIsWhereTheServerSaysAndTheTraceIsOn() {
        start();

        assertThat(server.explorerNotice()).isEqualTo("The explorer is at " + address());
        assertThat(post("reset", "")).isEqualTo(200);
        assertThat(post("time/advance", "{\"by\": \"PT1H\"}")).isEqualTo(409);
        assertThat(server.bus().history().recording()).isTrue();
    }

    @Test
    void theServersKeyGuardsTheExplorer() {
        start("--key=secret");

        assertThat(post("reset", "")).isEqualTo(401);
    }

    @Test
    void aServerWithOnlyLimitedCredentialsHasNoExplorer() {
        start("--limited-key=app:send:secret");

        assertThat(server.explorerNotice()).contains("Add --key");
        assertThat(post("reset", "")).isNotEqualTo(200);
    }

    @Test
    void aMovableClockRunsByItselfAndCanBeMoved() {
        start("--clock=movable");
        server.bus().admin().createQueue("orders");
        ServiceBusClient client = server.bus().client();
        Instant now = server.bus().virtualTime().now();
        client.getQueueSender("orders").scheduleMessage(ServiceBusMessage.of("soon"), now.plusMillis(50));
        client.getQueueSender("orders").scheduleMessage(ServiceBusMessage.of("tomorrow"), now.plus(Duration.ofDays(1)));
        ServiceBusReceiver receiver = client.getQueueReceiver("orders");

        assertThat(receiver.receiveMessagesAsync(1, Duration.ofSeconds(30)).join())
                .hasSize(1);
        assertThat(post("time/advance", "{\"by\": \"P1D\"}")).isEqualTo(200);

        assertThat(receiver.receiveMessages(2, Duration.ZERO))
                .extracting(ServiceBusReceivedMessage::bodyAsString)
                .contains("tomorrow");
    }

    @Test
    void theDemoHasAlreadyShownEveryKindOfTrouble() {
        start("--demo");

        assertThat(List.of(
                        Kind.COMPLETED,
                        Kind.DEAD_LETTERED,
                        Kind.DUPLICATE_DROPPED,
                        Kind.UNROUTED,
                        Kind.EXPIRED,
                        Kind.SCHEDULED))
                .allSatisfy(kind ->
                        assertThat(server.bus().count(kind)).as("%s", kind).isPositive());
    }

    private void start(String... options) {
        String[] arguments =
                Stream.concat(Stream.of("--port=0"), Stream.of(options)).toArray(String[]::new);
        server = new ServerCommand(Map.of(), System.out, System.err)
                .run(arguments)
                .server();
        assertThat(server).isNotNull();
    }

    private URI address() {
        return URI.create("http://localhost:" + server.endpoint().port() + "/$explorer/");
    }

    private int post(String operation, String body) {
        HttpRequest request = HttpRequest.newBuilder(address().resolve("api/" + operation))
                .version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HttpClient.newHttpClient()
                .sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .join()
                .statusCode();
    }
}
