package io.pocketbus.amqp.proof;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.pocketbus.amqp.proof.HttpPeer.Answer;
import io.pocketbus.proof.concurrency.Chance;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;

/** The REST operations on messages, over one connection. */
final class RestClient implements WireClient {
    static final String BATCH = "Content-Type: application/vnd.microsoft.servicebus.json";

    private static final JsonMapper JSON = new JsonMapper();

    private final HttpPeer peer;

    RestClient(Socket socket) throws IOException {
        peer = new HttpPeer(socket);
    }

    @Override
    public boolean isTransacted() {
        return false;
    }

    @Override
    public void send(String address, List<Item> messages) throws IOException {
        String batch = messages.stream()
                .map(item -> "{\"Body\":\"a\",\"BrokerProperties\":{\"Label\":\"%d\",\"SessionId\":\"%s\"}}"
                        .formatted(item.number(), item.session()))
                .collect(Collectors.joining(",", "[", "]"));
        expect(peer.call("POST /" + address + "/messages", batch, BATCH), 201);
    }

    @Override
    public List<Item> receive(Inbox inbox, int most) throws IOException {
        String request = (inbox.deletes() ? "DELETE /" : "POST /") + inbox.path() + "/messages/head?timeout=";
        // A second is the shortest wait that can be asked for.
        Answer answer = peer.call(request + (Chance.oneIn(30) ? 1 : 0), "");
        if (expect(answer, 200, 201, 204) == 204) {
            return List.of();
        }
        int number = JSON.readTree(answer.headers().get("BrokerProperties"))
                .path("Label")
                .asInt();
        return List.of(new Item(number, null, answer.headers().get("Location")));
    }

    @Override
    public boolean complete(Item message) throws IOException {
        return settle("DELETE ", message);
    }

    @Override
    public void reject(Item message) throws IOException {
        settle("PUT ", message);
    }

    @Override
    public boolean commit() {
        throw new UnsupportedOperationException("HTTP has no transactions.");
    }

    @Override
    public void rollBack() {}

    @Override
    public void close() throws IOException {
        peer.close();
    }

    private boolean settle(String method, Item message) throws IOException {
        return expect(peer.call(method + URI.create((String) message.handle()).getRawPath(), ""), 200, 404) == 200;
    }

    private static int expect(Answer answer, Integer... statuses) {
        assertThat(List.of(statuses)).as(answer.body()).contains(answer.status());
        return answer.status();
    }
}
