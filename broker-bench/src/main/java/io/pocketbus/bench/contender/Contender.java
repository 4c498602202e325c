package io.pocketbus.bench.contender;

import java.time.Duration;
import java.util.List;

/** The brokers that are compared, and the bare queue that shows the limit. */
public enum Contender {
    POCKETBUS,
    ARTEMIS,
    CLASSIC,
    BARE;

    /** Whether one thread or several will use the broker, for a peer that is tuned differently for each. */
    public enum Threads {
        ONE,
        MANY,
        /** Several queues, each with a producer and a consumer of its own. */
        PAIRS
    }

    public Broker start(Threads threads) throws Exception {
        return switch (this) {
            case POCKETBUS -> PocketbusBroker.start();
            case ARTEMIS -> ArtemisBroker.start();
            case CLASSIC -> ClassicBroker.start(threads);
            case BARE -> new BareBroker();
        };
    }

    /** How long it runs a workload before it is up to speed. */
    public Duration warmUp() {
        return Duration.ofSeconds(
                switch (this) {
                    case ARTEMIS -> 12;
                    case POCKETBUS, CLASSIC -> 4;
                    case BARE -> 1;
                });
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
            case BARE -> List.of("broker-bench");
        };
    }
}
