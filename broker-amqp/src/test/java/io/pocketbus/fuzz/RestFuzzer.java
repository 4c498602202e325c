package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.web.WebResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Any headers or batch are refused, or give messages that can be received under headers which HTTP can carry. */
public final class RestFuzzer {
    private static final DirectHttp HTTP = DirectHttp.ofEndpoint();
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]*");
    private static final String BROKER_PROPERTIES =
            "MessageId|CorrelationId|SessionId|PartitionKey|Label|ContentType|To"
                    + "|ReplyTo|ReplyToSessionId|TimeToLive|TimeToLiveTimeSpan|ScheduledEnqueueTimeUtc|LockToken";
    private static final String NAMES = "a|A|Content-Type|Location|BrokerProperties|a b|é|%|";
    private static final String VALUES =
            "\"a\"|\"\"|\"\\u0000\\r\\n\"|\"\\ud800\"|\"é\"|1|-0|1.5|1e400|0.0001|9223372036854775807"
                    + "|9223372036854775808|true|null|[]|{}|\"NaN\"|\"1.02:30:00\"|\"99999999999.00:00:00\"|\"-00:00:01\""
                    + "|\"Tue, 01 Jan 2030 12:00:00 GMT\"|\"31 Feb 9999 23:59 -1800\"|\"1969-12-31T23:59:59Z\""
                    + "|\"+999999999-12-31T23:59:59-18:00\"|\"-999999999-01-01T00:00:00+18:00\"";

    private final Choices choices;

    private RestFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        RestFuzzer fuzzer = new RestFuzzer(data);
        boolean isBatch = fuzzer.choices.oneIn(3);
        if ((isBatch ? fuzzer.postBatch() : fuzzer.postOne()).status() != 201) {
            check(HTTP.bus().inspect("q").isEmpty(), "a refused message is in the queue");
            Outcomes.note("refused");
            return;
        }
        Outcomes.note(isBatch ? "batch" : "message");
        for (int left = HTTP.bus().inspect("q").size(); left > 0; left--) {
            receive();
        }
        if (!HTTP.bus().inspect("q").isEmpty()) {
            HTTP.reset();
        }
    }

    private WebResponse postOne() {
        Map<String, String> headers = new HashMap<>();
        headers.put("BrokerProperties", new String(choices.damaged(object(BROKER_PROPERTIES)), UTF_8));
        for (int count = choices.below(3); count > 0; count--) {
            headers.put(choices.word(NAMES), choices.word(VALUES));
        }
        return HTTP.call("POST", "q/messages", Map.of(), headers, choices.bytes(4));
    }

    private WebResponse postBatch() {
        String items = choices.several(
                2,
                ",",
                () -> "{\"Body\":\"" + choices.word("YQ==|a|") + "\",\"IsBodyBase64\":" + choices.oneIn(4)
                        + ",\"BrokerProperties\":" + object(BROKER_PROPERTIES) + ",\"UserProperties\":" + object(NAMES)
                        + "}");
        Map<String, String> headers = Map.of("Content-Type", "application/vnd.microsoft.servicebus.json");
        return HTTP.call("POST", "q/messages", Map.of(), headers, choices.damaged("[" + items + "]"));
    }

    /** There is nothing to receive if the message is scheduled. */
    private static void receive() {
        WebResponse message = HTTP.call("DELETE", "q/messages/head", Map.of("timeout", "0"), Map.of(), new byte[0]);
        check(message.status() == 200 || message.status() == 204, new String(message.body(), UTF_8));
        message.headers()
                .forEach((name, value) -> check(
                        HEADER_NAME.matcher(name).matches()
                                && HEADER_VALUE.matcher(value).matches(),
                        "HTTP cannot carry " + name + ": " + value));
    }

    private String object(String names) {
        return "{" + choices.several(2, ",", () -> '"' + choices.word(names) + "\":" + choices.word(VALUES)) + "}";
    }
}
