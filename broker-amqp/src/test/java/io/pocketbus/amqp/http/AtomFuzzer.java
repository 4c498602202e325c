package io.pocketbus.amqp.http;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.fuzz.Choices;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketException;
import java.util.List;
import java.util.function.Supplier;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.xml.sax.SAXException;

/** Any HTTP request is answered, and afterwards every listing is still well-formed XML. */
public final class AtomFuzzer {
    private static final DocumentBuilder PARSER = parser();
    private static final List<String> LISTINGS =
            List.of("$Resources/queues", "$Resources/topics", "t/Subscriptions", "t/Subscriptions/s/Rules");
    private static final String PATHS =
            "q|t|new|t/Subscriptions/new|t/Subscriptions/s|t/Subscriptions/s/Rules/new|t/Subscriptions/s/Rules/%24Default|$namespaceinfo|health|/|%2F|%00|%|"
                    + String.join("|", LISTINGS);
    private static final String SETTINGS =
            "LockDuration|MaxDeliveryCount|RequiresSession|ForwardTo|Status|DefaultMessageTimeToLive|AutoDeleteOnIdle|UserMetadata|MaxSizeInMegabytes|MaxMessageSizeInKilobytes|EnablePartitioning|DuplicateDetectionHistoryTimeWindow|Name";
    private static final String VALUES =
            "true|1|1024|-1|99999999999999999999|PT30S|P7D|P1Y|-P1D|P99999999999999999D|P10675199DT2H48M5.4775807S|q|sb://h/q|Disabled|INF|NaN|2030-01-01T00:00:00Z|+999999999-12-31T23:59:59-18:00|&#x1F68C;|&#13;|&lt;|<![CDATA[]]>|";

    private final Choices choices;

    private AtomFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        try (Pocketbus bus = Pocketbus.create();
                AmqpEndpoint api = AmqpEndpoint.start(bus)) {
            bus.admin().createQueue("q");
            bus.admin().createTopic("t");
            bus.admin().createSubscription("t", "s");

            String answer = serve(api, new AtomFuzzer(data).request());
            check(!answer.matches("(?s)HTTP/1.1 50[03].*"), answer);

            for (String listing : answer.matches("(?s)HTTP/1.1 20.*") ? LISTINGS : List.<String>of()) {
                String feed = serve(api, ("GET /" + listing + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(UTF_8));
                check(feed.startsWith("HTTP/1.1 200") || feed.startsWith("HTTP/1.1 404"), feed);
                PARSER.parse(new ByteArrayInputStream(
                        feed.substring(feed.indexOf("\r\n\r\n") + 4).getBytes(UTF_8)));
            }
        } catch (IOException | SAXException e) {
            throw new AssertionError("A listing is not XML", e);
        }
    }

    private static String serve(AmqpEndpoint api, byte[] request) {
        try {
            return RawHttp.exchange(api.port(), request);
        } catch (SocketException cutShort) {
            return "";
        } catch (IOException unanswered) {
            throw new AssertionError(unanswered);
        }
    }

    private byte[] request() {
        String start = choices.word("PUT|PUT|PUT|GET|DELETE|HEAD") + " /" + choices.word(PATHS)
                + choices.word("|?api-version=2021-05|?$skip=1&$top=0|?%24top=99999999999");
        String headers = choices.several(
                2,
                "",
                () -> choices.word(
                                "If-Match: *|If-Match: *|Expect: 100-continue|Transfer-Encoding: chunked|Content-Length: -1|Authorization: SharedAccessSignature sr=a")
                        + "\r\n");
        String description = choices.word("QueueDescription|TopicDescription|SubscriptionDescription|RuleDescription");
        byte[] body = choices.damaged(
                "<entry xmlns='http://www.w3.org/2005/Atom' xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><content>"
                        + element(description, choices.several(3, "", this::part)) + "</content></entry>");
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        request.writeBytes(choices.damaged(
                start + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + body.length + "\r\n" + headers + "\r\n"));
        request.writeBytes(body);
        return request.toByteArray();
    }

    private String part() {
        return switch (choices.below(6)) {
            case 0 ->
                typed(
                        "Filter",
                        "SqlFilter|CorrelationFilter|TrueFilter",
                        element("SqlExpression", choices.word("1=1|a=@a"))
                                + element("Label", choices.word(VALUES))
                                + values());
            case 1 ->
                typed(
                        "Action",
                        "SqlRuleAction|EmptyRuleAction",
                        element("SqlExpression", choices.word("SET a=1|SET a=@a")) + values());
            case 2 -> element("DefaultRuleDescription", choices.several(2, "", this::part));
            case 3 ->
                element(
                        "AuthorizationRules",
                        element(
                                "AuthorizationRule",
                                element("KeyName", choices.word(VALUES))
                                        + element("PrimaryKey", choices.word(VALUES))
                                        + element(
                                                "Rights",
                                                element("AccessRights", choices.word("Send|Listen|Manage")))));
            default -> element(choices.word(SETTINGS), choices.word(VALUES));
        };
    }

    private String values() {
        Supplier<String> pair = () -> element(
                "KeyValueOfstringanyType",
                element("Key", choices.word("@a|a|"))
                        + typed("Value", "string|boolean|int|long|double|dateTime|duration", choices.word(VALUES)));
        return element(choices.word("Parameters|Properties"), choices.several(2, "", pair));
    }

    private String typed(String name, String types, String content) {
        return "<" + name + " i:type='" + choices.word(types) + "'>" + content + "</" + name + ">";
    }

    private static String element(String name, String content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }

    private static DocumentBuilder parser() {
        try {
            return DocumentBuilderFactory.newDefaultNSInstance().newDocumentBuilder();
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
