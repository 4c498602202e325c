package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.proof.ChildJvm;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    record Line(String id, int quantity) {}

    @SuppressWarnings("ArrayRecordComponent") // Jackson reads arrays of primitives by a way of their own.
    record Numbers(byte small, long large, int[] many, Integer boxed, BigInteger huge, float rough) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes(@JsonSubTypes.Type(value = Counted.class, name = "counted"))
    interface Event {}

    record Counted(Numbers numbers, Object total) implements Event {}

    record Tick(
            @JsonProperty("e") String event,
            @JsonProperty("E") long time) {}

    record Renamed(@JsonAlias("sku") String id) {}

    static final class Open {
        final Map<String, Object> others = new HashMap<>();
        public String id;

        @JsonAnySetter
        void put(String name, Object value) {
            others.put(name, value);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'Id':'A','Quantity':3}",
                "{'added':{'id':[1]},'ID':'A','quantity':3}",
                "{'id':'A','quantity':3.0}",
                "\uFEFF {'id':'A','quantity':3}\r\n"
            })
    void namesMatchInAnyCaseAndExtraFieldsAreIgnored(String body) {
        assertThat(json(body).bodyAsJson(Line.class)).isEqualTo(new Line("A", 3));
    }

    @Test
    void fieldsThatDifferOnlyInCaseStayApart() {
        assertThat(json("{'e':'trade','E':17}").bodyAsJson(Tick.class)).isEqualTo(new Tick("trade", 17));
    }

    @Test
    void anObjectOfAnotherKindIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json("{'invoice':7}").bodyAsJson(Line.class))
                .withMessageContaining("'invoice'")
                .withMessageContaining("quantity");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json("[{'id':'A','x':[{}]},null,{'invoice':{'id':'B'}}]")
                        .bodyAsJson(Line[].class))
                .withMessageContaining("'invoice'");
    }

    @Test
    void anAliasOrACatchAllIsAMatchAndAnEmptyObjectNeedsNone() {
        assertThat(json("{'sku':'A'}").bodyAsJson(Renamed.class)).isEqualTo(new Renamed("A"));
        assertThat(json("{'invoice':7}").bodyAsJson(Open.class).others).containsEntry("invoice", 7);
        assertThat(json("{}").bodyAsJson(Line.class)).isEqualTo(new Line(null, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'small':200}",
                "{'large':2.9}",
                "{'large':9223372036854775808}",
                "{'large':1e999999999}",
                "{'many':[1,2.9]}",
                "{'many':[2147483648]}",
                "{'boxed':2.9}",
                "{'huge':2.9}",
                "{'rough':1e39}"
            })
    void aNumberThatDoesNotFitIsRefused(String body) {
        assertThatIllegalArgumentException().isThrownBy(() -> json(body).bodyAsJson(Numbers.class));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> json("{'numbers':" + body + ",'type':'counted'}").bodyAsJson(Event.class));
    }

    @Test
    void numbersBeforeATypeIdAreExactToo() {
        var read = (Counted) json("{'numbers':{'large':9007199254740993.0,'many':[3.0],'small':-128,'rough':0.1},"
                        + "'total':12345678901234567.89,'type':'counted'}")
                .bodyAsJson(Event.class);

        assertThat(read.numbers().large()).isEqualTo(9_007_199_254_740_993L);
        assertThat(read.numbers().many()).containsExactly(3);
        assertThat(read.numbers().small()).isEqualTo(Byte.MIN_VALUE);
        assertThat(read.numbers().rough()).isEqualTo(0.1f);
        assertThat(read.total()).isEqualTo(new BigDecimal("12345678901234567.89"));
    }

    @Test
    void decimalsAreExact() {
        Map<?, ?> read = json("{'total':12345678901234567.89}").bodyAsJson(Map.class);

        assertThat(read.get("total")).isEqualTo(new BigDecimal("12345678901234567.89"));
        assertThat(json("{'large':9007199254740993.0}")
                        .bodyAsJson(Numbers.class)
                        .large())
                .isEqualTo(9_007_199_254_740_993L);
    }

    @Test
    void genericTypesAndAnApplicationsOwnMapperAreUsed() {
        var shouting = new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE);
        var lines = List.of(new Line("A", 3));
        sender.sendMessage(ServiceBusMessage.ofJson(lines, shouting));

        var message = next(receiver);
        assertThat(message.bodyAsString()).contains("Quantity");
        assertThat(message.contentType()).isEqualTo("application/json");
        assertThat(message.bodyAsJson(new TypeReference<List<Line>>() {})).isEqualTo(lines);
        assertThat(message.bodyAsJson(new TypeReference<List<Line>>() {}, shouting))
                .isEqualTo(lines);
        assertThatIllegalArgumentException().isThrownBy(() -> message.bodyAsJson(Line[].class, new ObjectMapper()));
    }

    /** Jackson notes the default locale as it loads, so this needs a JVM of its own. */
    @Test
    void namesMatchWithoutCaseInATurkishLocaleToo(@TempDir Path directory) throws Exception {
        assertThat(ChildJvm.run(directory, ReadsALine.class, "-Duser.language=tr"))
                .contains("Line[id=A, quantity=3]");
    }

    public static final class ReadsALine {
        public static void main(String[] arguments) {
            System.out.println(
                    ServiceBusMessage.of("{\"Id\":\"A\",\"QUANTITY\":3}").bodyAsJson(Line.class));
        }

        private ReadsALine() {}
    }

    private static ServiceBusMessage json(String withApostrophes) {
        return ServiceBusMessage.of(withApostrophes.replace('\'', '"'));
    }
}
