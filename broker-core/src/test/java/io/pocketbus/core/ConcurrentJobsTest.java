package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.BrokerEvent.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Large jobs on several threads. Fairness is judged by what gets done meanwhile, never by the clock. */
@Timeout(60)
class ConcurrentJobsTest {
    private static final int SUBSCRIPTIONS = 100;
    private static final List<ServiceBusMessage> BATCH = Collections.nCopies(100, ServiceBusMessage.of("x"));
    private static final int COPIES_OF_A_BATCH = SUBSCRIPTIONS * BATCH.size();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Pocketbus bus = newNamespace();

    @AfterEach
    void close() {
        bus.close();
        threads.shutdown();
    }

    @Test
    void aCallThatWaitsForEveryEntityIsNotStarvedByNewJobs() {
        List<String> topics = IntStream.range(0, 8).mapToObj(i -> "topic" + i).toList();
        List<ServiceBusSender> senders =
                topics.stream().map(topic -> wideTopic(bus, topic)).toList();
        AtomicBoolean stop = new AtomicBoolean();
        List<CompletableFuture<Void>> busy = IntStream.range(0, topics.size())
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> {
                            while (!stop.get()) {
                                senders.get(i).sendMessages(BATCH);
                                bus.purge(topics.get(i));
                            }
                        },
                        threads))
                .toList();

        List<Long> batchesBetweenAnswers = new ArrayList<>();
        for (long last = 0; batchesBetweenAnswers.size() < 41; ) {
            long batches = bus.count(Kind.COPIED) / COPIES_OF_A_BATCH;
            if (batches > last) {
                batchesBetweenAnswers.add(batches - last);
            }
            last = batches;
        }
        stop.set(true);
        busy.forEach(CompletableFuture::join);

        // The median, as this thread can lose its processor between two calls.
        Collections.sort(batchesBetweenAnswers);
        assertThat(batchesBetweenAnswers.get(20)).isLessThanOrEqualTo(2L * topics.size());
    }

    @Test
    void aDeletionTakesTurnsWithAnotherEntitysJobs() {
        ServiceBusSender sender = wideTopic(bus, "news");

        assertThat(inSomeRound(() -> {
                    bus.admin().createQueue("big");
                    ServiceBusSender filler = bus.client().getQueueSender("big");
                    IntStream.range(0, 2_000).forEach(i -> filler.sendMessages(BATCH));
                    List<BrokerEvent> events =
                            eventsOfBoth(() -> bus.admin().deleteQueue("big"), 20, () -> sender.sendMessages(BATCH));
                    bus.purge("news");
                    return countLate(events, Kind.COPIED, Kind.PURGED) > COPIES_OF_A_BATCH;
                }))
                .as("more than one batch was copied during a deletion")
                .isTrue();
    }

    @Test
    void anActionThatAddsDoesNotMakeABatchHoldTheLock() {
        ServiceBusSender sender = wideTopic(bus, "news");
        bus.admin().createRule("news", "s0", "count", new TrueRuleFilter(), new SqlRuleAction("SET n = n + 1"));
        bus.admin().createQueue("other");
        ServiceBusSender other = bus.client().getQueueSender("other");

        assertThat(inSomeRound(() -> {
                    List<BrokerEvent> events = eventsOfBoth(
                            () -> sender.sendMessages(BATCH),
                            2_000,
                            () -> other.scheduleMessages(BATCH.subList(0, 1), Instant.EPOCH.plusSeconds(1)));
                    bus.purge("news");
                    return countLate(events, Kind.SCHEDULED, Kind.COPIED) > 0;
                }))
                .as("another queue was served during a batch")
                .isTrue();
    }

    @Test
    void aBatchThatClosingCutsShortGivesAnErrorAndNotFewerNumbers() {
        for (int round = 0; round < 20; round++) {
            Pocketbus closing = newNamespace();
            ServiceBusSender sender = wideTopic(closing, "news");
            CompletableFuture<Void> closed = CompletableFuture.runAsync(closing::close, threads);

            assertThatIllegalStateException().isThrownBy(() -> {
                while (true) {
                    assertThat(sender.scheduleMessages(BATCH, Instant.EPOCH)).hasSameSizeAs(BATCH);
                    closing.purge("news");
                }
            });
            closed.join();
        }
    }

    /** Returns the events from running the job once and, on this thread, the other call again and again. */
    private List<BrokerEvent> eventsOfBoth(Runnable job, int mostCalls, Runnable meanwhile) {
        List<BrokerEvent> events = new ArrayList<>();
        CompletableFuture<Void> heard = new CompletableFuture<>();
        bus.admin().createQueue("end");
        try (var unused = bus.addListener(event -> {
            if (event.entityPath().equals("end")) {
                heard.complete(null);
            } else if (!heard.isDone()) {
                events.add(event);
            }
        })) {
            CompletableFuture<Void> done = CompletableFuture.runAsync(job, threads);
            for (int calls = 0; calls < mostCalls && !done.isDone(); calls++) {
                meanwhile.run();
            }
            done.join();
            bus.client().getQueueSender("end").sendMessage(BATCH.get(0));
            heard.join();
        }
        bus.admin().deleteQueue("end");
        return events;
    }

    /** Counts the events of one kind in the second half of a job, by when that job is well under way. */
    private static int countLate(List<BrokerEvent> events, Kind counted, Kind ofTheJob) {
        List<Kind> kinds = events.stream().map(BrokerEvent::kind).toList();
        int[] places = IntStream.range(0, kinds.size())
                .filter(i -> kinds.get(i) == ofTheJob)
                .toArray();
        return Collections.frequency(kinds.subList(places[places.length / 2], places[places.length - 1]), counted);
    }

    /** Two threads need not overlap, so they get many chances to. */
    private static boolean inSomeRound(BooleanSupplier overlapped) {
        return IntStream.range(0, 50).anyMatch(round -> overlapped.getAsBoolean());
    }

    private static Pocketbus newNamespace() {
        return Pocketbus.builder()
                .time(VirtualTime.startingAt(Instant.EPOCH))
                .memoryBudget(600 << 20)
                .build();
    }

    private static ServiceBusSender wideTopic(Pocketbus namespace, String topic) {
        namespace.admin().createTopic(topic);
        IntStream.range(0, SUBSCRIPTIONS).forEach(i -> namespace.admin().createSubscription(topic, "s" + i));
        return namespace.client().getTopicSender(topic);
    }
}
