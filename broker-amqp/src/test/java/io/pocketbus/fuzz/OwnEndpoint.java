package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static org.awaitility.Awaitility.await;

import com.code_intelligence.jazzer.api.BugDetectors;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.amqp.Log;
import io.pocketbus.amqp.http.RawHttp;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.time.Duration;
import java.time.Instant;

/** The endpoint on loopback that the targets with a socket share. It has the queues "q" and "sessions". */
final class OwnEndpoint {
    private static final int INPUTS_FOR_A_NAMESPACE = 5000;

    private static Pocketbus bus;
    private static int port;
    private static int inputs;

    private OwnEndpoint() {}

    /** Starts an endpoint and returns its port. Jazzer reports each connection as a fault, but for those to this one. */
    static int start(Pocketbus namespace) {
        int own = AmqpEndpoint.start(namespace).port();
        if (OwnEndpoint.class.getResource("/com/code_intelligence/jazzer/Jazzer.class") != null) {
            var unused =
                    BugDetectors.allowNetworkConnections((host, asked) -> host.equals("localhost") && asked == own);
        }
        return own;
    }

    /** Sends the bytes, ends its output and returns the answer. The endpoint must close, and report no fault of its own. */
    static String exchange(byte[] stream) {
        if (++inputs % INPUTS_FOR_A_NAMESPACE == 0) {
            close();
        }
        if (bus == null) {
            bus = Pocketbus.builder()
                    .tier(Tier.PREMIUM)
                    .time(VirtualTime.startingAt(Instant.EPOCH))
                    .build();
            bus.admin().createQueue("q");
            bus.admin()
                    .createQueue(
                            "sessions",
                            QueueOptions.builder().requiresSession(true).build());
            port = start(bus);
        }
        try (Log log = new Log()) {
            String answer = answerTo(stream);
            log.requireNoFailure();
            check(!answer.contains("HTTP/1.1 500") && !answer.contains("amqp:internal-error"), answer);
            return answer;
        }
    }

    /** Fails if a consumer has outlived its socket. */
    static void close() {
        try (Pocketbus closing = bus) {
            bus = null;
            await().pollInterval(Duration.ofMillis(1))
                    .until(() ->
                            closing == null || closing.figures().stream().allMatch(entity -> entity.consumers() == 0));
        }
    }

    private static String answerTo(byte[] stream) {
        try {
            return RawHttp.exchange(port, stream);
        } catch (ConnectException e) {
            throw new AssertionError("The endpoint has stopped.", e);
        } catch (SocketException resetForUnreadInput) {
            return "";
        } catch (IOException e) {
            throw new AssertionError("The socket was left open.", e);
        }
    }
}
