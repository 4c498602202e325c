package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.explorer.api.Api;
import io.pocketbus.explorer.web.Site;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Any body is refused by the explorer's API or is acted on, and what it has made can be shown. */
public final class ExplorerFuzzer {
    private static final DirectHttp HTTP = new DirectHttp(bus -> new Site(0, null, () -> Api.routes(bus)));
    private static final int CHANGES_FOR_A_NAMESPACE = 20;
    private static final String SUBSCRIPTION = "t/subscriptions/s";
    private static final String DRAFT = "messageId|subject|sessionId|partitionKey|body|bodyBase64|properties|properties"
            + "|removeProperties|timeToLive|scheduledEnqueueTime|delay";
    private static final String SETTINGS = "lockDuration|maxDeliveryCount|requiresSession|forwardTo|status|userMetadata"
            + "|defaultMessageTimeToLive|autoDeleteOnIdle|maxSizeInMegabytes|maxMessageCount|authorizationRules";
    private static final String TEXTS =
            "a|q|t||YQ==|\\ud800|1|-1|1e999999999|NaN|PT30S|P7D|-PT1S|P99999999999999D|P106751991167300D"
                    + "|2030-01-01T00:00:00Z|+1000000000-12-31T23:59:59Z|-1000000000-01-01T00:00:00Z|2030-01-01T00:00|Disabled";
    private static final String OTHER_VALUES =
            "1|0|-1|0.5|1024|1e999999999|99999999999999999999|true|null|[]|[\"1\"]|{}";
    private static final String TYPES =
            "string|boolean|byte|int|long|float|decimal|char|uuid|uri|timestamp|dateTimeOffset"
                    + "|localDateTime|duration|symbol|ubyte|ulong|null";

    private static int changes;

    private final Choices choices;

    private ExplorerFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        new ExplorerFuzzer(data).run();
    }

    /** An operation, its query and body, and the operation that shows its effect. */
    private record Request(String operation, Map<String, String> query, String body, String shownBy) {}

    private void run() {
        Request request = request();
        String[] methodAndName = request.operation().split(" ", -1);
        WebResponse answer = HTTP.call(
                methodAndName[0],
                "api/" + methodAndName[1],
                request.query(),
                Map.of(),
                choices.damaged(request.body()));
        Outcomes.note(answer.status() == 200 ? request.operation() : "refused");
        if (answer.status() != 200) {
            return;
        }
        Map<String, String> query = request.query().containsKey("path")
                ? Map.of("path", request.query().get("path"))
                : Map.of();
        WebResponse shown = HTTP.call("GET", "api/" + request.shownBy(), query, Map.of(), new byte[0]);
        check(shown.status() == 200 || shown.status() == 404, new String(shown.body(), UTF_8));
        if (++changes % CHANGES_FOR_A_NAMESPACE == 0) {
            HTTP.reset();
        }
    }

    private Request request() {
        Map<String, String> queue = Map.of("path", "q");
        return switch (choices.below(10)) {
            case 0, 1 -> new Request("POST messages", queue, object(DRAFT), "messages");
            case 2 -> new Request("POST dry-run", Map.of("path", "t"), object(DRAFT), "entity");
            case 3 -> new Request("POST resubmit", queue, object("sequenceNumbers|search|edit"), "messages");
            case 4 ->
                new Request("POST entities", Map.of(), object("settings|settings|topic", "kind", "name"), "entities");
            case 5 ->
                new Request(
                        "PATCH entity",
                        Map.of("path", choices.oneOf(List.of("q", "t", SUBSCRIPTION))),
                        object("other", "settings"),
                        "entity");
            case 6 ->
                new Request(
                        "POST rule",
                        Map.of("path", SUBSCRIPTION, "name", choices.word("a|b|c")),
                        object("parameters|action|actionParameters", choices.oneIn(2) ? "sql" : "correlation"),
                        "rules");
            case 7 -> new Request("POST faults", Map.of(), object("path|count", "operation", "effect"), "faults");
            case 8 -> new Request("POST faults/chaos", Map.of(), object("path|seed", "probability"), "faults");
            default -> new Request("POST time/advance", Map.of(), object("other", "by"), "deadlines");
        };
    }

    private String object(String optionalNames, String... requiredNames) {
        StringBuilder fields = new StringBuilder(choices.several(2, ",", () -> field(choices.word(optionalNames))));
        for (String name : requiredNames) {
            fields.append(fields.isEmpty() ? "" : ",").append(field(name));
        }
        return "{" + fields + "}";
    }

    private String field(String name) {
        Supplier<String> typed = () -> "{\"type\":" + text(TYPES) + ",\"value\":" + text(TEXTS) + "}";
        String value = switch (choices.oneIn(12) ? "" : name) {
            case "properties", "parameters", "actionParameters" ->
                "{" + text("@a|a|") + ":" + (choices.oneIn(4) ? scalar() : typed.get()) + "}";
            case "settings" -> object(SETTINGS);
            case "edit" -> object(DRAFT);
            case "search" -> object("part", "text");
            case "correlation" -> object("subject|to|properties");
            case "kind" -> text("queue|topic|subscription");
            case "sql" -> text("1=1|a=@a|a LIKE");
            case "action" -> text("SET a=@a|REMOVE a");
            case "operation" -> text("send|receive|complete|renewLock");
            case "effect" -> text("serverBusy|timeout|connection|lostAcknowledgement|lostCompletion|lostLocks");
            default -> scalar();
        };
        return '"' + name + "\":" + value;
    }

    private String scalar() {
        return choices.oneIn(3) ? choices.word(OTHER_VALUES) : text(TEXTS);
    }

    private String text(String words) {
        return '"' + choices.word(words) + '"';
    }
}
