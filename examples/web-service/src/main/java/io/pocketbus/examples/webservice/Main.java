package io.pocketbus.examples.webservice;

import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.time.Duration;

/** Runs the service on an embedded broker or, given a connection string, on that namespace's queue {@code jobs}. */
public final class Main {
    private static final Duration WORK = Duration.ofSeconds(2);

    private Main() {}

    /** Takes an optional connection string, and the HTTP port from the system property {@code port}. */
    public static void main(String[] args) {
        int port = Integer.getInteger("port", 8080);
        try {
            WebService service = WebService.start(args.length > 0 ? args[0] : embeddedBroker(), port, Main::countWords);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                service.close();
                System.out.println("Stopped; every job that had begun is finished.");
            }));
            System.out.println("Try: curl -d 'some text' " + service.address());
        } catch (IOException e) {
            System.err.println(
                    "Cannot listen on port " + port + ": " + e.getMessage() + ". Choose another with -Dport=N.");
            System.exit(1);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    /** Starts a namespace that lives as long as the process. Nothing else here knows which kind it talks to. */
    static String embeddedBroker() {
        Pocketbus bus = Pocketbus.create();
        bus.admin().createQueue(Jobs.QUEUE);
        return bus.connectionString();
    }

    private static String countWords(String text) throws InterruptedException {
        // Stands in for a slow partner's API.
        Thread.sleep(WORK.toMillis());
        return (text.isBlank() ? 0 : text.strip().split("\\s+").length) + " words";
    }
}
