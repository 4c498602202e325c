package io.pocketbus.bench.contender;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The brokers that are compared. */
public enum Contender {
    POCKETBUS,
    ARTEMIS,
    CLASSIC;

    /** Whether one thread or several will use the broker, for a peer that is tuned differently for each. */
    public enum Threads {
        ONE,
        MANY
    }

    public Broker start(Threads threads) throws Exception {
        return switch (this) {
            case POCKETBUS -> PocketbusBroker.start();
            case ARTEMIS -> ArtemisBroker.start();
            case CLASSIC -> ClassicBroker.start(threads);
        };
    }

    /** How long it runs a workload before it is up to speed. */
    public Duration warmUp() {
        return Duration.ofSeconds(
                switch (this) {
                    case POCKETBUS -> 3;
                    case ARTEMIS -> 12;
                    case CLASSIC -> 4;
                });
    }

    public String title() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }

    /** Names its own libraries, so that its start-up does not pay for opening the others'. */
    public List<String> libraries() {
        return switch (this) {
            case POCKETBUS -> List.of("broker-bench", "broker-api", "broker-core", "jackson", "slf4j");
            case ARTEMIS ->
                List.of(
                        "broker-bench",
                        "artemis-server",
                        "artemis-core",
                        "artemis-commons",
                        "artemis-journal",
                        "artemis-selector",
                        "artemis-native",
                        "artemis-lockmanager",
                        "artemis-jdbc",
                        "netty",
                        "commons-",
                        "jctools",
                        "caffeine",
                        "micrometer",
                        "slf4j");
            case CLASSIC -> List.of("broker-bench", "activemq-", "hawtbuf", "jakarta", "jackson", "slf4j");
        };
    }
}
