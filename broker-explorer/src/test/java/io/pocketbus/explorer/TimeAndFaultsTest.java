package io.pocketbus.explorer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimeAndFaultsTest extends ExplorerFixture {
    @Test
    void deadlinesComeSoonestFirstAndTimeStepsToEach() {
        bus.admin().createQueue("orders");
        bus.admin()
                .createQueue(
                        "idle",
                        QueueOptions.builder()
                                .autoDeleteOnIdle(Duration.ofHours(1))
                                .build());
        sendTo("orders", "held");
        assertThat(client.getQueueReceiver("orders").receiveMessages(1, Duration.ZERO))
                .hasSize(1);
        post("messages?path=orders", "{`messageId`: `later`, `delay`: `PT3M`}");
        post("messages?path=orders", "{`messageId`: `brief`, `timeToLive`: `PT2M`}");

        assertThat(each(get("deadlines").get("deadlines"), "/kind", "/messageId"))
                .containsExactly("lockExpiry held", "messageExpiry brief", "scheduledMessage later", "idleDeletion");
        assertThat(Stream.generate(() -> post("time/next", "").get("now").asText())
                        .limit(4))
                .containsExactly(
                        "2030-01-01T00:01:00Z", "2030-01-01T00:02:00Z", "2030-01-01T00:03:00Z", "2030-01-01T01:00:00Z");
        assertThat(bus.admin().queueExists("idle")).isFalse();
        answer(409, "POST", "time/next", "");
    }

    @Test
    void messagesThatHaveExpiredDoNotHideThoseThatWill() {
        bus.admin().createQueue("orders");
        for (int i = 0; i < 50; i++) {
            post(
                    "messages?path=orders",
                    "{`messageId`: `m" + (i * 7 % 50) + "`, `timeToLive`: `PT" + (1 + i * 7 % 50) + "M`}");
        }

        post("time/advance", "{`by`: `PT20M`}");

        assertThat(each(get("deadlines?limit=3").get("deadlines"), "/messageId"))
                .containsExactly("m20", "m21", "m22");
    }

    @Test
    void theRealClockCannotBeMoved() {
        try (Pocketbus real = Pocketbus.create();
                Explorer onRealTime = Explorer.start(real)) {
            HttpRequest advance = HttpRequest.newBuilder(onRealTime.uri().resolve("api/time/advance"))
                    .POST(HttpRequest.BodyPublishers.ofString("{\"by\": \"PT1M\"}"))
                    .build();

            assertThat(send(advance, HttpResponse.BodyHandlers.ofString()).body())
                    .contains("--clock movable");
        }
    }

    @Test
    void aPlannedFaultStrikesAClientOnce() {
        bus.admin().createQueue("orders");
        post("faults", "{`operation`: `send`, `effect`: `serverBusy`, `path`: `orders`}");
        assertThat(each(get("faults").get("pending"), "/operation", "/effect", "/remaining"))
                .containsExactly("send serverBusy 1");

        assertThatThrownBy(() -> sendTo("orders", "a")).isInstanceOf(ServiceBusServerBusyException.class);
        sendTo("orders", "a");

        assertThat(get("faults").get("injected")).hasSize(1);
        answer(404, "POST", "faults", "{`operation`: `send`, `effect`: `timeout`, `path`: `odrers`}");
    }

    @Test
    void locksCanBeTakenAway() {
        bus.admin().createQueue("orders");
        sendTo("orders", "a");
        ServiceBusReceiver receiver = client.getQueueReceiver("orders");
        ServiceBusReceivedMessage locked =
                receiver.receiveMessages(1, Duration.ZERO).get(0);

        post("faults/lose-locks?path=orders", "");

        assertThatThrownBy(() -> receiver.completeMessage(locked)).isInstanceOf(MessageLockLostException.class);
    }
}
