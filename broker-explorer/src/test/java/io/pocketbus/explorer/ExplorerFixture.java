package io.pocketbus.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A namespace on virtual time, without a trace of its own, and a client of its explorer's API. */
abstract class ExplorerFixture {
    static final ObjectMapper JSON = new ObjectMapper();
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    final Pocketbus bus = Pocketbus.builder().time(time).build();
    final ServiceBusClient client = bus.client();
    final Explorer explorer = Explorer.start(bus);

    @AfterEach
    void close() {
        explorer.close();
        bus.close();
    }

    JsonNode get(String operation) {
        return call("GET", operation, "");
    }

    /** Posts JSON that is written with ` for its quotes. */
    JsonNode post(String operation, String body) {
        return call("POST", operation, body);
    }

    JsonNode call(String method, String operation, String body) {
        return answer(200, method, operation, body);
    }

    JsonNode answer(int status, String method, String operation, String body) {
        HttpResponse<String> response = send(request(method, operation, body), HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return parse(response.body());
    }

    /** Returns the lines of a streamed answer, as they come. */
    Stream<JsonNode> lines(String operation) {
        return send(request("GET", operation, ""), HttpResponse.BodyHandlers.ofLines())
                .body()
                .map(ExplorerFixture::parse);
    }

    void sendTo(String entity, String... messageIds) {
        for (String id : messageIds) {
            client.getQueueSender(entity)
                    .sendMessage(ServiceBusMessage.builder()
                            .messageId(id)
                            .body("body of " + id)
                            .build());
        }
    }

    /** Returns what each item of an array has at the pointers, joined by spaces. */
    static List<String> each(JsonNode array, String... pointers) {
        List<String> texts = new ArrayList<>();
        array.forEach(item -> texts.add(Stream.of(pointers)
                .map(pointer -> item.at(pointer).asText())
                .collect(Collectors.joining(" "))
                .strip()));
        return texts;
    }

    static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError(json, e);
        }
    }

    static <T> HttpResponse<T> send(HttpRequest request, HttpResponse.BodyHandler<T> handler) {
        return HTTP.sendAsync(request, handler).join();
    }

    private HttpRequest request(String method, String operation, String body) {
        return HttpRequest.newBuilder(explorer.uri().resolve("api/" + operation))
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('`', '"')))
                .build();
    }
}
