package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.ServiceBusMessage;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonBodyTest extends OrdersFixture {
    record Order(String id, List<String> items, Instant placed, LocalDate due, Duration grace) {}

    @Test
    void aRecordWithTimesTravelsAsReadableJson() {
        var order = new Order("A-1", List.of("tea"), START, LocalDate.of(2030, 2, 1), HOUR);
        sender.sendMessage(ServiceBusMessage.ofJson(order));

        var message = next(receiver);
        assertThat(message.bodyAsJson(Order.class)).isEqualTo(order);
        assertThat(message.bodyAsString()).contains("\"2030-01-01T00:00:00Z\"", "\"2030-02-01\"", "\"PT1H\"");
        assertThat(message.contentType()).isEqualTo("application/json");
    }

    @Test
    void aContentTypeOfTheSendersOwnIsKept() {
        var message = ServiceBusMessage.builder()
                .contentType("application/cloudevents+json")
                .jsonBody(List.of())
                .build();

        assertThat(message.contentType()).isEqualTo("application/cloudevents+json");
    }

    @Test
    void aBodyThatIsNotJsonIsReportedWithItsMessageId() {
        sender.sendMessage(
                ServiceBusMessage.builder().messageId("broken-1").body("{").build());
        var message = next(receiver);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> message.bodyAsJson(Order.class))
                .withMessageContaining("broken-1");
    }

    @Test
    void aTypeThatCannotBeBuiltIsBlamedAndNotTheBody() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ServiceBusMessage.of("{}").bodyAsJson(Runnable.class))
                .withMessageStartingWith("A java.lang.Runnable cannot be read from JSON");
    }
}
