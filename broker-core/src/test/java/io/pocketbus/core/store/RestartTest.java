package io.pocketbus.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.VirtualTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a namespace is like after it has been closed, or has crashed, and is opened again. */
class RestartTest extends StorageFixture {
    private static final ReceiverOptions ADA =
            ReceiverOptions.builder().sessionId("ada").build();

    @Test
    void everythingComesBackFromTheLog(@TempDir Path directory) {
        Pocketbus.Builder builder = Pocketbus.builder().time(time).storage(directory.resolve("not/yet/there"));
        Sample.fill(open(builder));
        bus.close();

        open(builder);

        assertHoldsTheSample(UnaryOperator.identity());
    }

    @Test
    void everythingComesBackFromASnapshot() {
        Sample.fill(open());
        bus.close();
        tuning = new Tuning(512, 0);
        open().admin().createQueue("churn");
        while (disk.files().containsKey(Format.name(1, Format.LOG))) {
            send("churn", "x".repeat(10_000));
            bus.purge("churn");
        }
        bus.admin().deleteQueue("churn");

        cutPower();

        assertHoldsTheSample(UnaryOperator.identity());
    }

    /** These directories are never written again: every later version must read them as they are. */
    @ParameterizedTest
    @ValueSource(strings = {"format-1-log", "format-1-snapshot"})
    void aDirectoryOfAnEarlierVersionOpensWhole(String name) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/storage", name))) {
            for (Path file : files.toList()) {
                disk.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }

        open();

        // A message keeps the size that it was given, and another version may reckon that differently.
        assertHoldsTheSample(line -> line.replaceAll("sizeInBytes=[0-9]+", ""));
    }

    private void assertHoldsTheSample(UnaryOperator<String> compared) {
        try (Pocketbus inMemory = Pocketbus.builder().time(time).build()) {
            Sample.fill(inMemory);
            assertThat(Dump.of(bus))
                    .map(compared)
                    .hasSizeGreaterThan(20)
                    .containsExactlyElementsOf(
                            Dump.of(inMemory).stream().map(compared).toList());
            assertThat(bus.admin().listQueues()).isEqualTo(inMemory.admin().listQueues());
        }
        assertThat(bus.client().getQueueReceiver("eu/carts", ADA).session().getState())
                .asString(UTF_8)
                .isEqualTo("two items");
        bus.client()
                .getQueueSender("orders")
                .sendMessages(List.of(
                        Sample.message("completed").build(),
                        Sample.message("new").build()));
        assertThat(bus.inspect("orders"))
                .map(held -> held.message().messageId())
                .contains("new")
                .doesNotContain("completed");
    }

    @Test
    void noSequenceNumberIsUsedTwice() {
        open().admin().createQueue("orders");
        send("orders", "a", "b");
        bus.purge("orders");

        cutPower();
        send("orders", "c");

        assertThat(next(receiver("orders")).sequenceNumber()).isEqualTo(3);
    }

    @Test
    void aLockThatWasHeldAtTheEndCountsAsADelivery() {
        open().admin().createQueue("orders");
        send("orders", "a");
        next(receiver("orders"));

        bus.close();
        open();

        assertThat(next(receiver("orders")).deliveryCount()).isOne();
    }

    @Test
    void aHandlerThatTheShutdownInterruptsCostsNoDelivery() {
        open().admin()
                .createQueue(
                        "orders", QueueOptions.builder().maxDeliveryCount(1).build());
        send("orders", "a");
        Semaphore began = new Semaphore(0);
        var options = ProcessorOptions.builder().onError(context -> {}).onMessage(context -> {
            began.release();
            new Semaphore(0).acquire();
        });
        var client = bus.client();
        client.getQueueProcessor("orders", options.build()).start();
        began.acquireUninterruptibly();

        assertThat(client.close(Duration.ZERO)).isFalse();
        bus.close();
        open();

        assertThat(bodies("orders")).containsExactly("a");
    }

    @Test
    void aQueueIsStillBoundedAndItsBacklogCounts() {
        open().admin()
                .createQueue("orders", QueueOptions.builder().maxMessageCount(3).build());
        send("orders", "a", "b");

        cutPower();

        send("orders", "c");
        assertThatThrownBy(() -> send("orders", "d")).isInstanceOf(ServiceBusQuotaExceededException.class);
    }

    @Test
    void aKillAsALogIsEndedAndThenAPowerCutLoseNothing() {
        tuning = StorageAccess.TINY;
        open().admin().createQueue("orders");
        List<SimulatedDisk> killed = new ArrayList<>();
        SimulatedDisk first = disk;
        // A log is trimmed after its last record has been written, and before that is synced.
        first.watch(call -> {
            if (call.equals("truncate")) {
                killed.add(first.afterKill());
            }
        });
        send("orders", "x".repeat(5000));
        bus.purge("orders");
        bus.close();
        SimulatedDisk second = killed.get(0);
        disk = second;
        tuning = Tuning.DEFAULT;
        open();
        send("orders", "acknowledged");

        Random random = new Random(1);
        for (int cut = 0; cut < 20; cut++) {
            disk = second.afterPowerCut(random);
            open();
            assertThat(bodies("orders")).containsExactly("acknowledged");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMessageThatCrashesItsConsumerEveryTimeIsDeadLettered(boolean inSession) {
        open().admin()
                .createQueue(
                        "orders",
                        QueueOptions.builder()
                                .maxDeliveryCount(3)
                                .requiresSession(inSession)
                                .build());
        bus.client()
                .getQueueSender("orders")
                .sendMessage(Sample.message("poison").sessionId("ada").build());

        // The first lock is not waited for, so the first crash is not counted.
        for (int crash = 0; crash < 4; crash++) {
            next(inSession ? bus.client().getQueueReceiver("orders", ADA) : receiver("orders"));
            cutPower();
        }

        assertThat(bodies("orders")).isEmpty();
        assertThat(next(receiver("orders/$DeadLetterQueue")).deadLetterReason()).isEqualTo("MaxDeliveryCountExceeded");
    }

    @Test
    void deadlinesThatPassedMeanwhileApplyOnOpening() {
        open().admin()
                .createQueue(
                        "orders",
                        QueueOptions.builder()
                                .deadLetteringOnMessageExpiration(true)
                                .requiresDuplicateDetection(true)
                                .build());
        var sender = bus.client().getQueueSender("orders");
        sender.sendMessage(
                Sample.message("brief").timeToLive(Duration.ofMinutes(30)).build());
        sender.sendMessage(
                Sample.message("lasting").timeToLive(Duration.ofHours(2)).build());
        sender.scheduleMessage(Sample.message("due").build(), START.plusSeconds(60));
        sender.scheduleMessage(Sample.message("not yet").build(), START.plus(Duration.ofMinutes(90)));

        cutPowerFor(Duration.ofHours(1));

        assertThat(bodies("orders/$DeadLetterQueue")).containsExactly("brief");
        bus.client()
                .getQueueSender("orders")
                .sendMessage(Sample.message("brief").build());
        ServiceBusReceiver receiver = receiver("orders");
        assertThat(receiver.receiveMessages(9, Duration.ZERO))
                .map(it -> it.bodyAsString())
                .containsExactly("lasting", "due", "brief");
        time.advance(Duration.ofHours(1));
        assertThat(receiver.receiveMessages(9, Duration.ZERO))
                .map(it -> it.bodyAsString())
                .containsExactly("due", "brief", "not yet");
    }

    @Test
    void idleTimeGoesOnAfterAnOrderlyCloseButStartsAgainAfterACrash() {
        open().admin()
                .createQueue(
                        "replies",
                        QueueOptions.builder()
                                .autoDeleteOnIdle(Duration.ofHours(1))
                                .build());

        cutPowerFor(Duration.ofDays(1));
        assertThat(bus.admin().listQueues()).hasSize(1);

        bus.close();
        cutPowerFor(Duration.ofMinutes(59));
        assertThat(bus.admin().listQueues()).hasSize(1);
        bus.close();
        cutPowerFor(Duration.ofMinutes(1));
        assertThat(bus.admin().listQueues()).isEmpty();
    }

    @Test
    void aClockThatWasSetBackLosesNothing() {
        open().admin().createQueue("orders");
        send("orders", "a");
        bus.close();

        time = VirtualTime.startingAt(START.minus(Duration.ofDays(400)));
        open();

        assertThat(next(receiver("orders")).enqueuedTime()).isEqualTo(START);
    }

    @Test
    void aSharedBodyIsWrittenOnceAndSharedAgain() {
        open().admin().createTopic("events");
        for (int i = 0; i < 50; i++) {
            bus.admin()
                    .createSubscription(
                            "events",
                            "s" + i,
                            SubscriptionOptions.defaults(),
                            "r",
                            new TrueRuleFilter(),
                            i % 2 == 0 ? new SqlRuleAction("SET n = 1") : null);
        }
        bus.client().getTopicSender("events").sendMessage(ServiceBusMessage.of(new byte[200_000]));
        for (int i = 0; i < 20; i++) {
            ServiceBusReceiver receiver = receiver("events/Subscriptions/s" + i);
            receiver.deadLetterMessage(next(receiver));
        }
        long before = bus.memoryUsed();

        bus.close();
        assertThat(disk.size()).isLessThan(250_000);
        open();

        assertThat(bus.memoryUsed()).isLessThan(before + 100_000);
        assertThat(bus.inspect("events/Subscriptions/s0/$DeadLetterQueue"))
                .singleElement()
                .extracting(HeldMessage::message)
                .matches(it -> it.body().length == 200_000);
    }

    @Test
    void theFilesStayWithinThreeTimesTheLiveDataAndTheSlack() {
        tuning = StorageAccess.TINY;
        open().admin().createQueue("orders");
        ServiceBusReceiver receiver = receiver("orders");
        String body = "x".repeat(500);
        long[] largest = new long[1];
        disk.watch(call -> largest[0] = Math.max(largest[0], disk.size()));

        for (int i = 0; i < 1000; i++) {
            send("orders", body);
            if (i >= 100) {
                receiver.completeMessage(next(receiver));
            }
        }
        long live = bus.admin().getQueueRuntimeProperties("orders").sizeInBytes();
        bus.purge("orders");
        bus.close();
        open().close();

        assertThat(largest[0]).isBetween(live, 3 * live + 2 * tuning.slackBytes());
        assertThat(disk.size()).isLessThan(2 * tuning.slackBytes());
        assertThat(disk.openFiles()).isZero();
    }
}
