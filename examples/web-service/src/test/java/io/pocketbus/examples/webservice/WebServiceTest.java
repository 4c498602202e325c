package io.pocketbus.examples.webservice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class WebServiceTest {
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final Pocketbus bus = Pocketbus.create();
    private final List<String> shipped = new CopyOnWriteArrayList<>();
    private final Semaphore gate = new Semaphore(0);

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void aRequestIsAnsweredBeforeItsWorkIsDone() throws Exception {
        bus.admin().createQueue(Orders.QUEUE);
        try (WebService service = start()) {
            HttpResponse<String> accepted = post(service, "hello");
            String before = results(service);
            gate.release();

            assertThat(accepted.statusCode()).isEqualTo(202);
            assertThat(before).isEmpty();
            await().until(() -> results(service).equals(accepted.body().strip() + "\n"));
        }
    }

    @Test
    void servicesShareAQueueAndFinishTheirOrdersWhenTheyShutDown() throws Exception {
        bus.admin().createQueue(Orders.QUEUE);
        WebService first = start();
        WebService second = start();
        for (int i = 0; i < 8; i++) {
            post(first, "order");
        }
        await("four orders in each service").until(() -> gate.getQueueLength() == 8);

        var closing = CompletableFuture.runAsync(() -> List.of(first, second).forEach(WebService::close));
        await().during(Duration.ofMillis(1500)).until(() -> !closing.isDone());
        gate.release(8);
        closing.join();
        assertThat(bus.count(BrokerEvent.Kind.COMPLETED)).isEqualTo(8);
    }

    @Test
    void anOrderThatCannotBeQueuedIsRefused() throws Exception {
        bus.admin()
                .createQueue(
                        Orders.QUEUE,
                        QueueOptions.builder()
                                .status(EntityStatus.SEND_DISABLED)
                                .build());
        try (WebService service = start()) {
            assertThat(post(service, "order").statusCode()).isEqualTo(503);
            assertThat(post(service, "x".repeat(64 * 1024 + 1)).statusCode()).isEqualTo(413);
        }
    }

    private WebService start() throws IOException {
        return WebService.start(bus.connectionString(), 0, this::shipWhenAllowed, () -> shipped);
    }

    private void shipWhenAllowed(String id, String order) throws InterruptedException {
        gate.acquire();
        shipped.add(id);
    }

    private HttpResponse<String> post(WebService service, String body) throws Exception {
        return send(HttpRequest.newBuilder(service.address()).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private String results(WebService service) throws Exception {
        return send(HttpRequest.newBuilder(service.address())).body();
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
