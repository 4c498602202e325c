package io.pocketbus.explorer;

import static io.pocketbus.amqp.proof.Flood.BUDGET;
import static io.pocketbus.amqp.proof.Flood.CUT_OFF;
import static io.pocketbus.amqp.proof.Flood.crowd;
import static io.pocketbus.amqp.proof.Flood.once;
import static io.pocketbus.amqp.proof.Flood.untilRefused;

import io.pocketbus.amqp.proof.Flood;
import io.pocketbus.amqp.proof.SmallServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Floods of the explorer's API under a small heap: a few in each build, and all with {@code -Dfloods='.*'}. */
class ExplorerFloodTest {
    private static final String API = " /$explorer/api/";
    private static final String ANSWERED = "^200|" + CUT_OFF;

    /** The server of the floods. */
    public static final class Server {
        public static void main(String[] args) throws IOException {
            SmallServer.serve((endpoint, bus) -> Explorer.mount(endpoint, bus, null));
        }
    }

    @TestFactory
    Stream<DynamicTest> floods(@TempDir Path directory) {
        String message = "{\"body\":\"" + "x".repeat(50_000) + "\"}";
        String manyObjects = "{\"body\":[" + "{},".repeat(680_000) + "{}]}";
        List<Flood> floods = List.of(
                new Flood(
                        "messages over the explorer",
                        BUDGET,
                        server -> crowd(
                                8,
                                () -> untilRefused(
                                        server.http(), count -> List.of("POST" + API + "messages?path=q", message)))),
                whenFull(
                        "dense JSON over the explorer",
                        "^400|" + CUT_OFF,
                        "POST" + API + "messages?path=q",
                        manyObjects),
                whenFull(
                        "listings over the explorer",
                        ANSWERED,
                        "GET" + API + "messages?path=q&limit=1000&bodyLimit=1000000",
                        ""),
                whenFull("searches over the explorer", ANSWERED, "GET" + API + "search?path=q&text=%00&limit=1000", ""),
                whenFull("events over the explorer", ANSWERED, "GET" + API + "events?limit=1000", ""),
                new Flood("streams over the explorer", "^429", server -> {
                    server.fill();
                    String end = "200";
                    while (end.equals("200")) {
                        end = once(server.http(), List.of("GET" + API + "stream?live=true", ""));
                    }
                    return end;
                }),
                new Flood(
                        "properties over the explorer",
                        "^200|" + BUDGET,
                        ExplorerFloodTest::propertiesAndTheirListings),
                new Flood("rules over the explorer", BUDGET + "|-Xmx", ExplorerFloodTest::rulesAndTheirListings),
                new Flood(
                        "entities over the explorer", "^403|" + ANSWERED, ExplorerFloodTest::entitiesAndTheirListings));
        return Flood.tests(
                floods, "(dense JSON|listings|properties|rules) over the explorer", Server.class, directory, false);
    }

    private static Flood whenFull(String name, String end, String request, String body) {
        return new Flood(name, end, server -> {
            server.fill();
            return crowd(8, () -> once(server.http(), List.of(request, body)));
        });
    }

    private static String propertiesAndTheirListings(SmallServer server) throws Exception {
        String message = IntStream.range(0, 2000)
                .mapToObj(i -> "\"p" + i + "\":true")
                .collect(Collectors.joining(",", "{\"properties\":{", "}}"));
        return untilRefused(server.http(), count -> List.of("POST" + API + "messages?path=q", message)) + "\n"
                + crowd(8, () -> once(server.http(), List.of("GET" + API + "messages?path=q&limit=1000", "")));
    }

    private static String rulesAndTheirListings(SmallServer server) throws Exception {
        String rule = "{\"correlation\":{\"subject\":\"" + "x".repeat(100_000) + "\"}}";
        return untilRefused(
                        server.http(),
                        count -> List.of("POST" + API + "rule?path=t/subscriptions/s&name=r" + count, rule))
                + "\n" + crowd(8, () -> once(server.http(), List.of("GET" + API + "rules?path=t/subscriptions/s", "")))
                + "\n" + crowd(8, () -> once(server.http(), List.of("GET" + API + "config", "")));
    }

    private static String entitiesAndTheirListings(SmallServer server) throws Exception {
        String refusal = untilRefused(
                server.http(),
                count -> List.of("POST" + API + "entities", "{\"kind\":\"queue\",\"name\":\"q" + count + "\"}"));
        server.fill();
        return refusal + "\n"
                + crowd(
                        4,
                        () -> once(server.http(), List.of("GET" + API + "entities", "")) + "\n"
                                + once(server.http(), List.of("GET" + API + "config", "")));
    }
}
