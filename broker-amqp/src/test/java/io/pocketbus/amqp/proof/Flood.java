package io.pocketbus.amqp.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * A way to overload a {@link SmallServer}.
 *
 * @param end a pattern for what its clients must be told
 */
public record Flood(String name, String end, Clients clients) {
    /** What the namespace says when its budget is spent. */
    public static final String BUDGET = "memory budget";
    /** The end of a connection that the endpoint has closed for holding the most, if its last word did not arrive. */
    public static final String CUT_OFF = "cut off";

    /** Returns what the clients were told in the end. */
    public interface Clients {
        String flood(SmallServer server) throws Exception;
    }

    /**
     * Runs the floods whose names match {@code -Dfloods}, or else the given pattern. Each must end as it says, and the
     * server must recover.
     */
    public static Stream<DynamicTest> tests(
            List<Flood> floods, String inEachBuild, Class<?> main, Path directory, boolean stores) {
        SmallServer[] shared = {null};
        return floods.stream()
                .filter(flood -> flood.name.matches(System.getProperty("floods", inEachBuild)))
                .map(flood -> DynamicTest.dynamicTest(flood.name, () -> {
                    if (shared[0] == null) {
                        shared[0] = new SmallServer(main, Files.createTempDirectory(directory, "server"), stores);
                        shared[0].recover();
                    }
                    try {
                        flood.run(shared[0]);
                    } catch (Exception | AssertionError e) {
                        try (SmallServer spoilt = shared[0]) {
                            shared[0] = null;
                            spoilt.requireSound();
                        }
                        throw e;
                    }
                }))
                .onClose(() -> Stream.ofNullable(shared[0]).forEach(SmallServer::close));
    }

    /** Runs so many clients at once, and returns their different ends. */
    public static String crowd(int size, Callable<String> client) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(size);
        try {
            Set<String> ends = new TreeSet<>();
            for (Future<String> end : threads.invokeAll(Collections.nCopies(size, client))) {
                ends.add(end.get());
            }
            return String.join("\n", ends);
        } finally {
            threads.shutdownNow();
        }
    }

    /** Makes request after request until one is refused. Each is its first line, its body and any headers. */
    public static String untilRefused(HttpPeer peer, IntFunction<List<String>> requests) {
        for (int count = 0; ; count++) {
            String end = once(peer, requests.apply(count));
            if (!end.startsWith("20")) {
                return end;
            }
        }
    }

    /** Returns the status, and the reason if it is a refusal. */
    public static String once(HttpPeer peer, List<String> request) {
        try {
            HttpPeer.Answer answer = peer.call(
                    request.get(0),
                    request.get(1),
                    request.subList(2, request.size()).toArray(String[]::new));
            return answer.status()
                    + (answer.status() < 300 ? "" : " " + answer.body().strip());
        } catch (SocketException | EOFException e) {
            return CUT_OFF;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void run(SmallServer server) throws Exception {
        long start = System.nanoTime();
        List<String> ends = clients.flood(server).lines().toList();
        server.requireSound();
        System.out.printf(
                "Flood of %s: %d ms, %d MB of direct memory, %.150s%n",
                name, (System.nanoTime() - start) / 1_000_000, server.directMegabytes(), ends);
        assertThat(ends).isNotEmpty().allSatisfy(told -> assertThat(told).containsPattern(end));
        server.recover();
        server.requireSound();
    }
}
