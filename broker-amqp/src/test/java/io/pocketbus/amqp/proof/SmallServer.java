package io.pocketbus.amqp.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.amqp.RawPeer;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.proof.ChildJvm;
import io.pocketbus.proof.concurrency.Heap;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLContext;

/**
 * An endpoint in a JVM of its own with a heap of 128 MB, and so as much direct memory. It has the queue "q", and the
 * topic "t" with the subscription "s".
 */
public final class SmallServer implements AutoCloseable {
    private static final long MB = 1 << 20;

    private final Path log;
    private final Process process;
    private final BufferedReader replies;
    private final int port;
    private final SSLContext tls;
    private final Queue<AutoCloseable> clients = new ConcurrentLinkedQueue<>();

    /** The class's {@code main} must call {@link #serve}. */
    SmallServer(Class<?> main, Path directory, boolean stores) throws IOException {
        log = directory.resolve("errors.txt");
        process = ChildJvm.command(
                        main,
                        "-Xmx128m",
                        "-XX:+UseG1GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:+DisplayVMOutputToStderr",
                        "-XX:TieredStopAtLevel=1",
                        "-Ddata=" + (stores ? directory.resolve("data") : ""))
                .redirectError(log.toFile())
                .start();
        replies = process.inputReader(UTF_8);
        port = Integer.parseInt(replies.readLine());
        tls = Transport.trusting(replies.readLine().replace('|', '\n'));
    }

    public static void main(String[] args) throws IOException {
        serve((endpoint, bus) -> {});
    }

    /** Serves, and obeys its parent's commands until that has gone. */
    public static void serve(BiConsumer<AmqpEndpoint.Builder, Pocketbus> mount) throws IOException {
        String data = System.getProperty("data");
        Pocketbus.Builder namespace = Pocketbus.builder().tier(Tier.PREMIUM);
        Pocketbus bus = (data.isEmpty() ? namespace : namespace.storage(Path.of(data))).build();
        AmqpEndpoint.Builder settings = AmqpEndpoint.builder(bus);
        mount.accept(settings, bus);
        AmqpEndpoint endpoint = settings.start();
        System.out.println(endpoint.port());
        System.out.println(endpoint.certificatePem().replace('\n', '|'));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String command = commands.readLine(); command != null; command = commands.readLine()) {
            System.out.println(
                    switch (command) {
                        case "empty" -> empty(bus);
                        case "fill" -> fill(bus);
                        case "heap" -> Heap.live();
                        default ->
                            ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                                    .mapToLong(BufferPoolMXBean::getMemoryUsed)
                                    .sum();
                    });
        }
    }

    private static long empty(Pocketbus bus) {
        bus.reset();
        bus.admin().listQueues().forEach(queue -> bus.admin().deleteQueue(queue.name()));
        bus.admin().listTopics().forEach(topic -> bus.admin().deleteTopic(topic.name()));
        bus.admin().createQueue("q");
        bus.admin().createTopic("t");
        bus.admin().createSubscription("t", "s");
        return bus.memoryUsed();
    }

    private static long fill(Pocketbus bus) {
        try (var client = bus.client()) {
            while (true) {
                client.getQueueSender("q").sendMessage(ServiceBusMessage.of(new byte[100_000]));
            }
        } catch (ServiceBusQuotaExceededException full) {
            return bus.memoryUsed();
        }
    }

    /** Spends the namespace's memory budget on messages of 100 KB in "q", which leaves a flood the least room. */
    public void fill() throws IOException {
        ask("fill");
    }

    public HttpPeer http() throws IOException {
        return new HttpPeer(connect(Transport.PLAIN));
    }

    RawPeer amqp(Transport transport) throws IOException {
        return Transport.begin(connect(transport));
    }

    Socket connect(Transport transport) throws IOException {
        Socket plain = Transport.PLAIN.connect(port, tls);
        // Closing TLS would wait for a thread that is stuck in a write.
        return transport.over(closedAfterwards(plain), tls);
    }

    int port() {
        return port;
    }

    <T extends AutoCloseable> T closedAfterwards(T client) {
        clients.add(client);
        return client;
    }

    /** Fails if the JVM has died, or has lacked memory of either kind. */
    void requireSound() throws IOException {
        assertThat(Files.readString(log)).doesNotContain("OutOfMemory", "OutOfDirectMemory", "\tat ");
        assertThat(process.isAlive()).as("the server lives").isTrue();
    }

    /** Closes the clients and empties the namespace. The heap must come back, and a message must get through. */
    void recover() throws Exception {
        for (AutoCloseable client = clients.poll(); client != null; client = clients.poll()) {
            client.close();
        }
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(40))
                .untilAsserted(() -> {
                    ask("empty");
                    assertThat(ask("heap")).as("bytes on the heap").isLessThan(24 * MB);
                });
        try (HttpPeer peer = http()) {
            assertThat(peer.call("POST /t/messages", "again").status()).isEqualTo(201);
            assertThat(peer.call("DELETE /t/subscriptions/s/messages/head", "").body())
                    .isEqualTo("again");
        }
    }

    long directMegabytes() throws IOException {
        return ask("direct") / MB;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private long ask(String command) throws IOException {
        process.getOutputStream().write((command + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        String reply = replies.readLine();
        assertThat(reply)
                .as("the reply to %s; the log says: %s", command, Files.readString(log))
                .isNotNull();
        return Long.parseLong(reply);
    }
}
