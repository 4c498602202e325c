package io.pocketbus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.spi.Plumbing;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServiceBusMessageTest {
    @Test
    void whatAmqpCarriesAsASymbolMustBeAscii() {
        Map<String, Object> named = Map.of("größe", 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ServiceBusMessage.builder().contentType("text/é"))
                .withMessageContainingAll("contentType", "U+00E9");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AmqpDetails.builder().contentEncoding("é"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AmqpDetails.builder().annotations(named));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AmqpDetails.builder().deliveryAnnotations(named));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AmqpDetails.builder().footer(named));
    }

    @Test
    void aMessageMayHaveNoDataSection() {
        var message = ServiceBusMessage.builder().dataBody(List.of()).build();

        assertThat(message.bodyAsDataSections()).isEmpty();
        assertThat(message.body()).isEmpty();
    }

    @Test
    void namesIgnoreCaseAmongManyPropertiesToo() {
        var builder = ServiceBusMessage.builder();
        for (int i = 0; i < 100; i++) {
            builder.applicationProperty("É" + i, 0).applicationProperty("é" + i, i);
        }

        assertThat(builder.build().applicationProperties()).hasSize(100).containsEntry("É99", 99);
    }

    @Test
    void theHeapEstimateCountsObjectsThatTheEncodedSizeHides() {
        var sections = ServiceBusMessage.builder()
                .dataBody(Collections.nCopies(1000, new byte[1]))
                .build();
        var link = ServiceBusMessage.builder()
                .applicationProperty("link", URI.create("a:b"))
                .build();

        assertThat(Plumbing.bodyHeapSize(sections))
                .as("24 bytes for each array")
                .isGreaterThan(24_000);
        assertThat(Plumbing.bodyHeapSize(ServiceBusMessage.of(new byte[1000]))).isEqualTo(1000);
        assertThat(Plumbing.heapOverhead(link)).isGreaterThan(400);
    }
}
