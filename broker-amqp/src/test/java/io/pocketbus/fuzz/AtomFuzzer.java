package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.web.WebResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.xml.sax.SAXException;

/** Any request of the administration API is answered in well-formed XML, and what it has created can be sent back. */
public final class AtomFuzzer {
    private static final DirectHttp HTTP = DirectHttp.ofEndpoint();
    private static final DocumentBuilder PARSER = parser();
    private static final List<String> DESCRIPTIONS_AND_PATHS = List.of(
            "QueueDescription new|q",
            "TopicDescription new|t",
            "SubscriptionDescription t/Subscriptions/new|t/Subscriptions/s",
            "RuleDescription t/Subscriptions/s/Rules/new|t/Subscriptions/s/Rules/$Default",
            "Other $Resources/queues|$Resources/topics|t/Subscriptions|t/Subscriptions/s/Rules|$namespaceinfo|/|");
    private static final String SETTINGS =
            "LockDuration|MaxDeliveryCount|RequiresSession|ForwardTo|Status|DefaultMessageTimeToLive|AutoDeleteOnIdle|UserMetadata|MaxSizeInMegabytes|MaxMessageSizeInKilobytes|EnablePartitioning|DuplicateDetectionHistoryTimeWindow|Name";
    private static final String VALUES =
            "true|1|1024|-1|99999999999999999999|PT30S|P7D|P1Y|-P1D|P99999999999999999D|P10675199DT2H48M5.4775807S|q|sb://h/q|Disabled|INF|NaN|2030-01-01T00:00:00Z|+999999999-12-31T23:59:59-18:00|&#x1F68C;|&#13;|&lt;|<![CDATA[]]>|";

    private final Choices choices;

    private AtomFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        new AtomFuzzer(data).run();
    }

    private void run() {
        String[] descriptionAndPaths = choices.oneOf(DESCRIPTIONS_AND_PATHS).split(" ", -1);
        String method = choices.oneOf(List.of("PUT", "PUT", "PUT", "PUT", "PUT", "GET", "DELETE", "PATCH"));
        String path = choices.word(descriptionAndPaths[1]);
        Map<String, String> query =
                Map.of(choices.word("api-version|$skip|$top"), choices.word("2021-05|2017-04|0|1|99999999999"));
        Map<String, String> headers = choices.oneIn(3) ? Map.of("If-Match", "*") : Map.of();
        byte[] body = choices.damaged(
                "<entry xmlns='http://www.w3.org/2005/Atom' xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><content>"
                        + element(descriptionAndPaths[0], choices.several(3, "", this::part)) + "</content></entry>");

        WebResponse answer = HTTP.call(method, path, query, headers, body);

        requireXml(answer.body());
        Outcomes.note(answer.status() < 300 ? method : "refused");
        if (answer.status() < 300 && method.equals("PUT")) {
            WebResponse again = HTTP.call(method, path, query, Map.of("If-Match", "*"), answer.body());
            check(
                    again.status() == 200,
                    new String(answer.body(), UTF_8) + " is refused: " + new String(again.body(), UTF_8));
        }
        if (answer.status() < 300 && !method.equals("GET")) {
            HTTP.reset();
        }
    }

    private static void requireXml(byte[] body) {
        try {
            if (body.length > 0) {
                PARSER.parse(new ByteArrayInputStream(body));
            }
        } catch (IOException | SAXException e) {
            throw new AssertionError("This is not XML: " + new String(body, UTF_8), e);
        }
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
