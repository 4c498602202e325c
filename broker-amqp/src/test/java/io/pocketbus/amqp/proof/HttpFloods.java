package io.pocketbus.amqp.proof;

import static io.pocketbus.amqp.proof.Flood.BUDGET;
import static io.pocketbus.amqp.proof.Flood.CUT_OFF;
import static io.pocketbus.amqp.proof.Flood.crowd;
import static io.pocketbus.amqp.proof.Flood.once;
import static io.pocketbus.amqp.proof.Flood.untilRefused;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Floods through the REST operations on messages, and through the administration API. */
final class HttpFloods {
    private static final String FULL = "^403 .*" + BUDGET;

    private HttpFloods() {}

    static List<Flood> all() {
        String manyMessages = "[" + "{\"Body\":\"\"},".repeat(170_000) + "{\"Body\":\"\"}]";
        String manyObjects = "[" + "{},".repeat(680_000) + "{}]";
        String manyElements = entry("QueueDescription", "<a b=''/>x".repeat(25_000));
        return List.of(
                new Flood(
                        "messages over REST",
                        FULL,
                        server -> crowd(
                                8,
                                () -> untilRefused(
                                        server.http(), count -> List.of("POST /q/messages", "x".repeat(20_000))))),
                new Flood(
                        "large messages over REST",
                        FULL + "|" + CUT_OFF,
                        server -> crowd(
                                32,
                                () -> untilRefused(
                                        server.http(), count -> List.of("POST /q/messages", "x".repeat(1_000_000))))),
                whenFull(
                        "long batches over REST",
                        "^40[03] ",
                        List.of("POST /q/messages", manyMessages, RestClient.BATCH)),
                whenFull("dense JSON over REST", "^400 ", List.of("POST /q/messages", manyObjects, RestClient.BATCH)),
                new Flood("waiting receives over REST", "^200", HttpFloods::waitingReceives),
                new Flood("unread messages over REST", "^200", HttpFloods::unreadMessages),
                new Flood("queues over Atom", "^200|^40[03] |" + CUT_OFF, HttpFloods::queuesAndTheirListings),
                new Flood("rules over Atom", "^200|^40[03] |" + CUT_OFF, HttpFloods::rulesAndTheirListings),
                whenFull("dense XML over Atom", "^400 ", List.of("PUT /new", manyElements)));
    }

    private static Flood whenFull(String name, String end, List<String> request) {
        return new Flood(name, end + "|" + CUT_OFF, server -> {
            server.fill();
            return crowd(8, () -> once(server.http(), request));
        });
    }

    /** Each request waits with as many headers as it may have. */
    private static String waitingReceives(SmallServer server) throws IOException {
        server.fill();
        String[] headers = IntStream.range(0, 60)
                .mapToObj(i -> "h" + i + ": " + "x".repeat(150))
                .toArray(String[]::new);
        for (int i = 0; i < 2000; i++) {
            server.http().ask("POST /t/subscriptions/s/messages/head?timeout=60", "", headers);
        }
        return once(server.http(), List.of("GET /health", ""));
    }

    private static String unreadMessages(SmallServer server) throws IOException {
        for (int i = 0; i < 100; i++) {
            server.fill();
            HttpPeer peer = server.http();
            for (int request = 0; request < 100; request++) {
                peer.ask("DELETE /q/messages/head", "");
            }
        }
        return once(server.http(), List.of("GET /health", ""));
    }

    private static String queuesAndTheirListings(SmallServer server) throws Exception {
        String queue = entry("QueueDescription", "<UserMetadata>" + "x".repeat(1000) + "</UserMetadata>");
        AtomicInteger names = new AtomicInteger();
        String refusal = crowd(
                2, () -> untilRefused(server.http(), count -> List.of("PUT /q" + names.incrementAndGet(), queue)));
        return refusal + "\n" + listings(server, "$Resources/queues");
    }

    private static String rulesAndTheirListings(SmallServer server) throws Exception {
        String rule = entry(
                "RuleDescription",
                "<Filter i:type='CorrelationFilter'><Label>" + "x".repeat(100_000) + "</Label></Filter>");
        String refusal = untilRefused(server.http(), count -> List.of("PUT /t/subscriptions/s/rules/r" + count, rule));
        return refusal + "\n" + listings(server, "t/subscriptions/s/rules");
    }

    private static String listings(SmallServer server, String path) throws Exception {
        server.fill();
        return crowd(8, () -> once(server.http(), List.of("GET /" + path + "?$top=1000000", "")));
    }

    private static String entry(String description, String content) {
        return "<entry xmlns='http://www.w3.org/2005/Atom' xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><content><%s>%s</%s></content></entry>"
                .formatted(description, content, description);
    }
}
