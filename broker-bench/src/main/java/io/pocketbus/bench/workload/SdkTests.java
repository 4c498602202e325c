package io.pocketbus.bench.workload;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusProcessorClient;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.WithQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** The median nanoseconds of a whole JUnit test on Microsoft's SDK, with its namespace, endpoint and connection. */
public final class SdkTests implements Trial {
    private final Launcher launcher = LauncherFactory.create();
    private final String test;

    /** Measures the test of this name: {@code lockExpiry}, {@code renewal}, {@code backOff} or {@code sessions}. */
    public SdkTests(String test) {
        this.test = test;
    }

    @Override
    public double round(Duration length) {
        List<Long> times = new ArrayList<>();
        long end = System.nanoTime() + length.toNanos();
        do {
            var results = new SummaryGeneratingListener();
            long start = System.nanoTime();
            launcher.execute(
                    LauncherDiscoveryRequestBuilder.request()
                            .selectors(selectMethod(Cases.class, test))
                            .build(),
                    results);
            times.add(System.nanoTime() - start);
            Tally.expect(1, results.getSummary().getTestsSucceededCount(), "the number of tests passed");
        } while (System.nanoTime() - end < 0);
        Collections.sort(times);
        return (double) times.get(times.size() / 2);
    }

    @PocketbusTest(queues = "orders")
    @WithQueue(name = "steps", requiresSession = true)
    static final class Cases {
        private final Pocketbus bus;
        private final VirtualTime time;
        private final ServiceBusClientBuilder sdk;

        Cases(Pocketbus bus, VirtualTime time, ServiceBusClientBuilder sdk) {
            this.bus = bus;
            this.time = time;
            this.sdk = sdk;
        }

        @Test
        void lockExpiry() {
            try (var sender = sdk.sender().queueName("orders").buildClient();
                    var processor = started(sdk.processor()
                            .queueName("orders")
                            .disableAutoComplete()
                            .processMessage(context -> {})
                            .processError(context -> {})
                            .buildProcessorClient())) {
                sender.sendMessage(new ServiceBusMessage("one lamp"));
                time.advance(Duration.ofMinutes(10));
                assertThat(bus).queue("orders").deadLetterQueue().hasReasons("MaxDeliveryCountExceeded");
            }
        }

        @Test
        void renewal() {
            try (var sender = sdk.sender().queueName("orders").buildClient();
                    var processor = started(sdk.processor()
                            .queueName("orders")
                            .processMessage(context -> time.advance(Duration.ofSeconds(90)))
                            .processError(context -> {})
                            .buildProcessorClient())) {
                sender.sendMessage(new ServiceBusMessage("one lamp"));
                assertThat(bus).queue("orders").everCompleted().singleMessage().hasDeliveryCount(0);
            }
        }

        @Test
        void backOff() {
            try (var sender = sdk.sender().queueName("orders").buildClient()) {
                Faults.of(bus).failNext(2, Operation.SEND, Failure.SERVER_BUSY);
                sender.sendMessage(new ServiceBusMessage("one lamp"));
                assertThat(bus).queue("orders").hasBodies("one lamp");
            }
        }

        @Test
        void sessions() {
            try (var sender = sdk.sender().queueName("steps").buildClient();
                    var processor = started(sdk.sessionProcessor()
                            .queueName("steps")
                            .processMessage(context -> {})
                            .processError(context -> {})
                            .buildProcessorClient())) {
                for (String session : List.of("a", "b", "c")) {
                    sender.sendMessage(new ServiceBusMessage(session).setSessionId(session));
                }
                time.advance(Duration.ofMinutes(3));
                assertThat(bus).queue("steps").everCompleted().hasBodies("a", "b", "c");
            }
        }

        private static ServiceBusProcessorClient started(ServiceBusProcessorClient processor) {
            processor.start();
            return processor;
        }
    }
}
