package io.pocketbus.amqp.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.amqp.auth.Tokens;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests that no SDK sends, as bytes. */
class HttpApiTest {
    private static final String LOCAL = "Host: localhost:5672\r\n";

    private final Pocketbus bus = Pocketbus.create();
    private final AmqpEndpoint.Builder settings = AmqpEndpoint.builder(bus);
    private AmqpEndpoint endpoint;

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void theHealthCheckNeedsNoKey() throws IOException {
        settings.key("root", "secret");

        assertThat(get("/health", "Host: bus:5300\r\n"))
                .startsWith("HTTP/1.1 200")
                .endsWith("{\"status\":\"healthy\"}");
        assertThat(exchange("HEAD /health HTTP/1.0\r\n\r\n"))
                .startsWith("HTTP/1.1 200")
                .endsWith("\r\n\r\n");
    }

    @Test
    void oneConnectionServesRequestsUntilOneAsksToClose() throws IOException {
        String health = "GET /health HTTP/1.1\r\n" + LOCAL;

        String replies = exchange(health + "\r\n" + health + "Connection: close\r\n\r\n" + health + "\r\n");

        assertThat(replies.split("HTTP/1.1 200 OK", -1)).hasSize(3);
    }

    @Test
    void aChunkedBodyIsReadAfterConsent() throws IOException {
        String body = queue("<MaxDeliveryCount>3</MaxDeliveryCount>");

        String reply = exchange(
                "PUT /orders HTTP/1.1\r\n" + LOCAL + "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n"
                        + Integer.toHexString(body.length()) + "\r\n" + body + "\r\n0\r\n\r\n");

        assertThat(reply).startsWith("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 201");
        assertThat(bus.admin().getQueue("orders").options().maxDeliveryCount()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                LOCAL + "Origin: https://page.example\r\n",
                LOCAL + "Origin: null\r\n",
                LOCAL + "Sec-Fetch-Site: cross-site\r\n",
                LOCAL + "Sec-Fetch-Site: same-site\r\n",
                "Host: rebound.example:5672\r\n",
                "Host: 127.0.0.1.rebound.example\r\n",
                "Host: localhost.rebound.example\r\n",
                ""
            })
    void aWebPageCanNeitherReadNorChangeAnything(String headers) throws IOException {
        bus.admin().createQueue("orders");

        assertThat(get("/$Resources/queues", headers))
                .startsWith("HTTP/1.1 403")
                .doesNotContain("orders", "Access-Control");
        assertThat(exchange("DELETE /orders HTTP/1.1\r\n" + headers + "\r\n")).startsWith("HTTP/1.1 403");
        assertThat(bus.admin().queueExists("orders")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Host: 127.0.0.1\r\n", "Host: [::1]:5672\r\n", LOCAL + "Sec-Fetch-Site: none\r\n"})
    void loopbackAddressesAndTheAddressBarAreServed(String headers) throws IOException {
        assertThat(get("/$resources/QUEUES/", headers)).startsWith("HTTP/1.1 200");
    }

    @Test
    void withAKeyATokenOpensOnlyItsOwnPath() throws IOException {
        settings.key("root", "secret");
        bus.admin().createQueue("orders");
        String token =
                Tokens.sign("http://bus/orders", "root", "secret", Instant.now().plusSeconds(600));
        String signed = "Host: bus\r\nAuthorization: " + token + "\r\n";

        assertThat(get("/orders", signed)).startsWith("HTTP/1.1 200");
        assertThat(get("/$Resources/queues", signed)).startsWith("HTTP/1.1 401");
        assertThat(get("/orders", LOCAL)).startsWith("HTTP/1.1 401");
    }

    @Test
    void aTokenForOneQueueCannotForwardIntoAnother() throws IOException {
        settings.key("root", "secret");
        bus.admin().createQueue("payments");
        String token =
                Tokens.sign("http://bus/orders", "root", "secret", Instant.now().plusSeconds(600));

        String reply = exchange(putRequest(
                "/orders", LOCAL + "Authorization: " + token + "\r\n", queue("<ForwardTo>payments</ForwardTo>")));

        assertThat(reply).startsWith("HTTP/1.1 401").contains("payments");
        assertThat(bus.admin().queueExists("orders")).isFalse();
    }

    @Test
    void aDamagedRequestIsAnsweredOrEndsItsConnection() {
        String settings = "<LockDuration>PT30S</LockDuration><ForwardTo>sb://bus/a</ForwardTo><Status>Active</Status>";
        String request = putRequest("http://localhost:1/eu%2Forders?api-version=1", LOCAL, queue(settings));
        String damage = " \r\n%/:?&<>-[]@#9P\0\u00e9";
        Random random = new Random(7);
        for (int i = 0; i < 2000; i++) {
            char[] damaged = request.toCharArray();
            for (int j = random.nextInt(3); j >= 0; j--) {
                damaged[random.nextInt(damaged.length)] = damage.charAt(random.nextInt(damage.length()));
            }
            String sent = new String(damaged);

            Throwable failure = catchThrowable(() -> assertThat(exchange(sent)).matches("(?s)(HTTP/1.1 [24].*)?"));

            assertThat(failure).as(sent).matches(thrown -> thrown == null || thrown instanceof IOException);
        }
    }

    @Test
    void anExternalEntityIsNotResolved(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("private.txt"), "private words");
        String dtd = "<!DOCTYPE entry [<!ENTITY file SYSTEM '" + file.toUri() + "'>]>";

        String reply = put("/orders", dtd + queue("<UserMetadata>&file;</UserMetadata>"));

        assertThat(reply).startsWith("HTTP/1.1 400").contains("without a DTD").doesNotContain("private words");
        assertThat(bus.admin().listQueues()).isEmpty();
    }

    @Test
    void deepNestingIsRefused() throws IOException {
        String nested = "<a>".repeat(20_000) + "</a>".repeat(20_000);

        assertThat(put("/orders", queue("<UserMetadata>" + nested + "</UserMetadata>")))
                .startsWith("HTTP/1.1 400")
                .contains("32 elements deep");
    }

    @Test
    void anOversizedRequestIsRefusedWithoutBeingRead() throws IOException {
        String put = "PUT /orders HTTP/1.1\r\n" + LOCAL;

        assertThat(exchange(put + "Content-Length: 9000000000\r\n\r\n"))
                .startsWith("HTTP/1.1 413")
                .contains("Connection: close");
        assertThat(exchange(put + "Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + "x".repeat(300_000)))
                .startsWith("HTTP/1.1 413");
        assertThat(exchange(put + "A: b\r\n".repeat(100))).startsWith("HTTP/1.1 431");
        assertThat(exchange("GET /" + "x".repeat(100_000))).startsWith("HTTP/1.1 431");
    }

    @ParameterizedTest
    @CsvSource({
        "nonsense, 400",
        "GET /%zz HTTP/1.1, 400",
        "GET /$Resources/queues?$top=0 HTTP/1.1, 400",
        "GET /$Resources/queues?$skip=-1 HTTP/1.1, 400",
        "PUT /orders HTTP/1.1, 400",
        "GET / HTTP/1.1, 404",
        "GET /absent/subscriptions HTTP/1.1, 404",
        "POST /orders HTTP/1.1, 405",
        "DELETE /$Resources/queues HTTP/1.1, 405"
    })
    void aBadRequestGetsAnErrorDocument(String line, int status) throws IOException {
        assertThat(exchange(line + "\r\n" + LOCAL + "\r\n"))
                .startsWith("HTTP/1.1 " + status)
                .contains("<Error><Code>" + status + "</Code><Detail>");
    }

    @ParameterizedTest
    @CsvSource({"LockDuration, 30", "LockDuration, P", "MaxDeliveryCount, many", "RequiresSession, yes"})
    void aBadValueIsNamedAndCreatesNothing(String setting, String value) throws IOException {
        String reply = put("/orders", queue("<" + setting + ">" + value + "</" + setting + ">"));

        assertThat(reply).startsWith("HTTP/1.1 400").contains(setting + " must be", "'" + value + "'");
        assertThat(bus.admin().listQueues()).isEmpty();
    }

    @Test
    void durationsAreReadAndWrittenAsDotNetDoes() throws IOException {
        String reply = put("/orders", queue("<DefaultMessageTimeToLive>P1Y1M1DT1H</DefaultMessageTimeToLive>"));

        assertThat(reply)
                .contains(">P396DT1H</DefaultMessageTimeToLive>", ">P10675199DT2H48M5.4775807S</AutoDeleteOnIdle>");
    }

    @Test
    void everyTypeOfRuleValueCanBeReadAndPutBack() throws IOException {
        CorrelationRuleFilter filter = CorrelationRuleFilter.builder()
                .applicationProperty("text", " a\r\n")
                .applicationProperty("flag", true)
                .applicationProperty("int", 1)
                .applicationProperty("long", 2L)
                .applicationProperty("double", Double.NEGATIVE_INFINITY)
                .applicationProperty("time", Instant.parse("2030-01-31T12:00:00Z"))
                .applicationProperty("span", Duration.ofHours(-25))
                .build();
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        bus.admin().createRule("events", "audit", "first", filter);

        String entry = get("/events/subscriptions/audit/rules/first", LOCAL);
        put("/events/subscriptions/audit/rules/copy", entry.substring(entry.indexOf("<entry")));

        assertThat(bus.admin().getRule("events", "audit", "copy").filter()).isEqualTo(filter);
    }

    @Test
    void markupAndControlCharactersStayText() throws IOException {
        bus.admin()
                .createQueue(
                        "orders",
                        QueueOptions.builder()
                                .userMetadata("</UserMetadata>&\u0001")
                                .build());

        assertThat(get("/orders", LOCAL)).contains("<UserMetadata>&lt;/UserMetadata&gt;&amp;\uFFFD</UserMetadata>");
        assertThat(get("/%3Cscript%3E", LOCAL)).contains("&lt;script&gt;").doesNotContain("<script>");
    }

    @Test
    void aPageLinksToTheNextOnlyIfThereIsOne() throws IOException {
        bus.admin().createQueue("a");
        bus.admin().createQueue("b");

        assertThat(get("/$Resources/queues?$top=1", LOCAL))
                .contains(
                        "/a</id>",
                        "rel=\"next\" href=\"http://localhost:5672/$Resources/queues?%24skip=1&amp;%24top=1\"");
        assertThat(get("/$Resources/queues?%24skip=1&%24top=1", LOCAL))
                .contains("/b</id>")
                .doesNotContain("/a</id>", "next");
    }

    private static String queue(String settings) {
        return "<entry><content><QueueDescription>" + settings + "</QueueDescription></content></entry>";
    }

    private String get(String target, String headers) throws IOException {
        return exchange("GET " + target + " HTTP/1.1\r\n" + headers + "\r\n");
    }

    private String put(String target, String body) throws IOException {
        return exchange(putRequest(target, LOCAL, body));
    }

    private static String putRequest(String target, String headers, String body) {
        return "PUT " + target + " HTTP/1.1\r\n" + headers + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }

    private String exchange(String requests) throws IOException {
        if (endpoint == null) {
            endpoint = settings.start();
        }
        return RawHttp.exchange(endpoint.port(), requests);
    }
}
