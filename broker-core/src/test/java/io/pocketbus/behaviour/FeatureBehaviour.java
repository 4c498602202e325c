package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.core.Dialect;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Adds what the tests of sessions, routing and scheduling share. */
abstract class FeatureBehaviour extends Behaviour {
    static final int KB = 1024;
    static final int MB = 1024 * KB;

    /** Creates a queue or subscription that requires sessions and whose locks are {@link #SHORT}. */
    final Entity withSessions(Kind kind) {
        return withSessions(kind, options -> {});
    }

    final Entity withSessions(Kind kind, Consumer<ReceivableOptions.Builder<?>> settings) {
        return create(kind, options -> {
            options.requiresSession(true).lockDuration(SHORT);
            settings.accept(options);
        });
    }

    /** Creates a queue, or a subscription, with the settings on the queue or on the topic. */
    final Entity sendingTo(Kind kind, Consumer<SendableOptions.Builder<?>> settings) {
        return kind == Kind.QUEUE
                ? queue("orders", settings::accept)
                : subscription(topic("events", settings::accept), "audit");
    }

    final Entity filtered(String topic, String name, RuleFilter filter) {
        admin().createSubscription(topic, name, SubscriptionOptions.defaults(), "only", filter);
        return entity(topic, name);
    }

    final void setTopicStatus(String topic, EntityStatus status) {
        admin().updateTopic(
                        topic,
                        admin().getTopic(topic).options().toBuilder()
                                .status(status)
                                .build());
    }

    static void sendInSession(Entity entity, String sessionId, String... bodies) {
        for (String body : bodies) {
            entity.send(message(body).sessionId(sessionId));
        }
    }

    static ServiceBusReceiver nextSession(Entity entity) {
        return entity.receiver(ReceiverOptions.builder().nextAvailableSession().maxWaitTime(PATIENCE));
    }

    final void expectNoFreeSession(Entity entity) {
        Duration wait = namespace().isRemote() ? namespace().silence() : Duration.ofMillis(1);
        assertThatThrownBy(() -> entity.receiver(
                        ReceiverOptions.builder().nextAvailableSession().maxWaitTime(wait)))
                .isInstanceOf(OperationTimeoutException.class);
    }

    static long schedule(Entity entity, ServiceBusMessage.Builder message, Instant time) {
        return entity.sender().scheduleMessages(List.of(message.build()), time).get(0);
    }

    /** Asserts how many scheduled messages the queue, or the subscription's topic, holds. */
    final void expectScheduled(Entity entity, long count) {
        eventually(() -> assertThat(
                        entity.subscription() == null
                                ? admin().getQueueRuntimeProperties(entity.name())
                                        .scheduledMessageCount()
                                : admin().getTopicRuntimeProperties(entity.name())
                                        .scheduledMessageCount())
                .as("scheduled messages")
                .isEqualTo(count));
    }

    /** Returns the sub-queue for the source's failed forwards in this dialect. */
    static ServiceBusReceiver failedForwards(Entity source, Dialect dialect) {
        return dialect == Dialect.DOCUMENTED ? source.transferDeadLetterReceiver() : source.deadLetterReceiver();
    }

    static ServiceBusMessage.Builder ofSize(int bodyBytes) {
        return ServiceBusMessage.builder().body(new byte[bodyBytes]);
    }

    /** Sends until even an empty message is refused. Copies share their body, so this takes little memory. */
    final void fill(Entity entity) {
        needsInProcess("would send a gigabyte");
        for (int size = 128 * KB; size > 0; size /= 2) {
            ServiceBusMessage filler =
                    ofSize(size - 1).messageId("f").sessionId("f").build();
            assertThatThrownBy(() -> IntStream.range(0, 10_000)
                            .forEach(i -> entity.sender().sendMessage(filler)))
                    .isInstanceOf(ServiceBusQuotaExceededException.class);
        }
    }

    /** Starts a call that blocks on a thread of its own, and returns once that thread waits. */
    static <T> Future<T> waitingCall(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread thread = new Thread(task, "waiting-call");
        thread.setDaemon(true);
        thread.start();
        await().pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .until(() -> task.isDone()
                        || thread.getState() == Thread.State.TIMED_WAITING
                        || thread.getState() == Thread.State.WAITING);
        return task;
    }

    static <T> T result(Future<T> future) {
        return assertThat(future).succeedsWithin(PATIENCE).actual();
    }

    static void assertFails(Future<?> future, Class<? extends Throwable> cause) {
        assertThat(future).failsWithin(PATIENCE).withThrowableThat().withCauseInstanceOf(cause);
    }
}
