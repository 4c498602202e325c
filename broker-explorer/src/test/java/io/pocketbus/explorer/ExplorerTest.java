package io.pocketbus.explorer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExplorerTest {
    private final Pocketbus bus = Pocketbus.create();

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void itServesThePageUntilItIsClosedAndLeavesTheNamespaceOpen() {
        HttpRequest request;
        try (Explorer explorer = Explorer.start(bus)) {
            URI page = explorer.uri();
            request = HttpRequest.newBuilder(page).build();
            assertThat(fetch(request).body()).contains("<title>Pocketbus</title>");
        }

        assertThatThrownBy(() -> fetch(request)).hasCauseInstanceOf(IOException.class);
        assertThat(bus.history().recording()).isTrue();
    }

    @Test
    void aNamespaceThatHasBeenClosedIsReportedAsSuch() {
        try (Explorer explorer = Explorer.start(bus)) {
            bus.close();

            HttpResponse<String> response =
                    fetch(HttpRequest.newBuilder(explorer.uri().resolve("api/entities"))
                            .build());

            assertThat(response.statusCode()).isEqualTo(503);
            assertThat(response.body()).contains("is closed");
        }
    }

    private static HttpResponse<String> fetch(HttpRequest request) {
        return ExplorerFixture.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
