package io.pocketbus.amqp.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the HTTP API makes of descriptions, and what it reports. */
@Timeout(60)
class AtomMappingTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String RULE = "events/subscriptions/audit/rules/r";

    private final Pocketbus bus = Pocketbus.create();
    private final AmqpEndpoint endpoint = AmqpEndpoint.start(bus);

    @BeforeEach
    void createASubscriptionWithoutRules() {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        bus.admin().deleteRule("events", "audit", "$Default");
    }

    @AfterEach
    void close() {
        endpoint.close();
        bus.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders                   | Queue        | RequiresSessions | <RequiresSessions>true</RequiresSessions>
            orders                   | Topic        | RequiresSession  | <RequiresSession>true</RequiresSession>
            orders                   | Queue        | Right            | <AuthorizationRules><AuthorizationRule><KeyName>k</KeyName><Right/></AuthorizationRule></AuthorizationRules>
            events/subscriptions/new | Subscription | DefaultRule      | <DefaultRule/>
            events/subscriptions/new | Subscription | Filtre           | <DefaultRuleDescription><Filtre/></DefaultRuleDescription>
            events/subscriptions/audit/rules/r | Rule | Actions        | <Actions/>
            events/subscriptions/audit/rules/r | Rule | Subject        | <Filter i:type="CorrelationFilter"><To>a</To><Subject>b</Subject></Filter>
            """)
    void aMisspeltElementIsNamedAndCreatesNothing(String path, String kind, String name, String elements)
            throws Exception {
        HttpResponse<String> reply = put(path, kind, elements);

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).contains("has no element " + name + ".");
        assertThat(get(path).statusCode()).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "events", "events/subscriptions/audit"})
    void everythingThatIsReportedCanBeSentBack(String path) throws Exception {
        bus.admin().createQueue("orders");
        String entry = get(path + "?api-version=2024-05").body();

        var reply = send(request(path).header("If-Match", "*").PUT(HttpRequest.BodyPublishers.ofString(entry)));

        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    @Test
    void anUpdateKeepsTheCountBoundThatItCannotName() throws Exception {
        bus.admin()
                .createQueue("orders", QueueOptions.builder().maxMessageCount(5).build());
        String entry = get("orders").body().replace("<MaxDeliveryCount>10<", "<MaxDeliveryCount>3<");

        send(request("orders").header("If-Match", "*").PUT(HttpRequest.BodyPublishers.ofString(entry)));

        QueueOptions updated = bus.admin().getQueue("orders").options();
        assertThat(updated.maxDeliveryCount()).isEqualTo(3);
        assertThat(updated.maxMessageCount()).isEqualTo(5);
    }

    @Test
    void aTopicsFiltersAreCountedFromTheVersionThatHasThem() throws Exception {
        bus.admin()
                .createRule(
                        "events",
                        "audit",
                        "r",
                        CorrelationRuleFilter.builder().to("a").build());

        assertThat(get("events?api-version=2024-05").body())
                .contains("<SqlFilterCount>0<", "<CorrelationFilterCount>1<");
        assertThat(get("events?api-version=2021-05").body()).doesNotContain("FilterCount");
    }

    @Test
    void anEntityHasAtMostTwelveAuthorizationRules() throws Exception {
        StringBuilder rules = new StringBuilder();
        for (int count = 1; count <= 13; count++) {
            rules.append("<AuthorizationRule><KeyName>key" + count + "</KeyName></AuthorizationRule>");

            var reply = put("queue" + count, "Queue", "<AuthorizationRules>" + rules + "</AuthorizationRules>");

            assertThat(reply.statusCode()).isEqualTo(count <= 12 ? 201 : 400);
        }
    }

    @Test
    void aTiersOwnMessageSizeIsAccepted() throws Exception {
        String size = "<MaxMessageSizeInKilobytes>%d</MaxMessageSizeInKilobytes>";

        assertThat(put("own", "Queue", size.formatted(256)).statusCode()).isEqualTo(201);
        assertThat(put("other", "Queue", size.formatted(1024)).statusCode()).isEqualTo(400);
    }

    @Test
    void aDateWithoutAZoneReadsBackAsItWasGivenAndCountsAsUtc() throws Exception {
        put(RULE, "Rule", correlation("dateTime", "2030-07-05T11:12:00"));

        assertThat(get(RULE).body()).contains(">2030-07-05T11:12:00</Value>");
        assertThat(copiesOf(Instant.parse("2030-07-05T11:12:00Z"))).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"int", "long", "double"})
    void aNumberMatchesTheUnsignedOneThatJavaScriptSends(String type) throws Exception {
        put(RULE, "Rule", correlation(type, "2"));

        assertThat(copiesOf(new AmqpUnsigned(32, 2))).isOne();
    }

    private long copiesOf(Object value) {
        bus.client()
                .getTopicSender("events")
                .sendMessage(ServiceBusMessage.builder()
                        .applicationProperty("v", value)
                        .build());
        return bus.admin().getSubscriptionRuntimeProperties("events", "audit").activeMessageCount();
    }

    private static String correlation(String type, String value) {
        return "<Filter i:type='CorrelationFilter'><Properties><KeyValueOfstringanyType><Key>v</Key><Value i:type='x:"
                + type + "'>" + value + "</Value></KeyValueOfstringanyType></Properties></Filter>";
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    private HttpResponse<String> put(String path, String kind, String elements)
            throws IOException, InterruptedException {
        String entry = "<entry xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><content><" + kind + "Description>"
                + elements + "</" + kind + "Description></content></entry>";
        return send(request(path).PUT(HttpRequest.BodyPublishers.ofString(entry)));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://localhost:" + endpoint.port() + "/" + path));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
