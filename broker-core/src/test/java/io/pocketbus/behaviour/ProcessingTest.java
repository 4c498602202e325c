package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.ErrorContext;
import io.pocketbus.ErrorSource;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.Retry;
import io.pocketbus.SessionProcessorOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProcessingTest extends Behaviour {
    private final BlockingQueue<String> handled = new LinkedBlockingQueue<>();
    private final List<ErrorContext> errors = new CopyOnWriteArrayList<>();

    @OnEachKind
    @Proves("LCK-11")
    void aProcessorCompletesAfterAReturnAndAbandonsAfterAnException(Kind kind) throws InterruptedException {
        Entity entity = create(kind);
        var options = ProcessorOptions.builder()
                .onError(errors::add)
                .onMessage(context -> {
                    handled.add("attempt " + context.message().deliveryCount());
                    if (context.message().deliveryCount() == 0) {
                        throw new IOException("The partner is down.");
                    }
                })
                .build();
        try (var processor = kind == Kind.QUEUE
                ? client().getQueueProcessor(entity.name(), options)
                : client().getSubscriptionProcessor(entity.name(), entity.subscription(), options)) {
            processor.start();
            entity.send("a");
            expectHandled("attempt 0", "attempt 1");
        }
        expectCounts(entity, 0, 0);
        assertThat(errors).singleElement().satisfies(error -> {
            assertThat(error.exception()).isInstanceOf(IOException.class);
            assertThat(error.errorSource()).isEqualTo(ErrorSource.USER_CALLBACK);
        });
    }

    @OnEachKind
    @Proves({"LCK-11", "SES-10"})
    void aSessionProcessorHandlesASessionInOrder(Kind kind) throws InterruptedException {
        Entity entity = create(kind, o -> o.requiresSession(true));
        for (String body : List.of("a", "b", "c")) {
            entity.send(message(body).sessionId("s"));
        }
        var options = SessionProcessorOptions.builder()
                .maxConcurrentSessions(2)
                .onError(errors::add)
                .onMessage(context -> handled.add(
                        context.session().sessionId() + context.message().bodyAsString()))
                .build();
        try (var processor = kind == Kind.QUEUE
                ? client().getQueueSessionProcessor(entity.name(), options)
                : client().getSubscriptionSessionProcessor(entity.name(), entity.subscription(), options)) {
            processor.start();
            expectHandled("sa", "sb", "sc");
        }
        expectCounts(entity, 0, 0);
        assertThat(errors).isEmpty();
    }

    @Test
    @Proves("SES-10")
    void prefetchedMessagesOfASessionDoNotOvertakeAnAbandonedOne() throws InterruptedException {
        Entity entity = create(Kind.QUEUE, o -> o.requiresSession(true));
        for (String body : new String[] {"thrown on", "abandoned", "last"}) {
            entity.send(message(body).sessionId("s"));
        }
        var options = SessionProcessorOptions.builder()
                .maxConcurrentSessions(1)
                .prefetchCount(2)
                .onError(errors::add)
                .onMessage(context -> {
                    String body = context.message().bodyAsString();
                    int count = context.message().deliveryCount();
                    handled.add(body + " " + count);
                    if (count == 0 && body.equals("thrown on")) {
                        throw new IOException("an outage");
                    } else if (count == 0 && body.equals("abandoned")) {
                        context.abandon();
                    }
                })
                .build();
        try (var processor = client().getQueueSessionProcessor(entity.name(), options)) {
            processor.start();
            expectHandled("thrown on 0", "thrown on 1", "abandoned 0", "abandoned 1", "last 0");
        }
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves({"LCK-11", "SES-10"})
    void aRetryKeepsASessionsOrderAndRecordsTheFailure(Kind kind) throws InterruptedException {
        Entity entity = create(kind, o -> o.requiresSession(true));
        entity.send(message("a").sessionId("s"));
        entity.send(message("b").sessionId("s"));
        Duration pause = Duration.ofMillis(50);
        var options = SessionProcessorOptions.builder()
                .maxConcurrentSessions(1)
                .retry(Retry.exponential(pause, pause))
                .onError(errors::add)
                .onMessage(context -> {
                    Object lastError = context.message().applicationProperties().get(Retry.LAST_ERROR_MESSAGE);
                    handled.add(context.message().bodyAsString() + " after " + lastError);
                    if (lastError == null && context.message().bodyAsString().equals("a")) {
                        throw new IOException("an outage");
                    }
                })
                .build();
        try (var processor = kind == Kind.QUEUE
                ? client().getQueueSessionProcessor(entity.name(), options)
                : client().getSubscriptionSessionProcessor(entity.name(), entity.subscription(), options)) {
            processor.start();
            expectHandled("a after null");
            pass(pause);
            expectHandled("a after an outage", "b after null");
        }
        expectCounts(entity, 0, 0);
        assertThat(errors).hasSize(1);
    }

    @Test
    @Proves("LCK-11")
    void aRenewerKeepsALockBeyondItsDuration() {
        needsInProcess("the renewer follows the client's clock, which a virtual broker's time does not move");
        Entity orders = queue("orders", o -> o.lockDuration(SHORT));
        orders.send("a");
        try (var renewer = new AutoLockRenewer()) {
            var receiver = orders.receiver(ReceiverOptions.builder().autoLockRenewer(renewer));
            var message = expect(receiver, "a");
            pass(SHORT.multipliedBy(2));
            receiver.completeMessage(message);
        }
        expectCounts(orders, 0, 0);
    }

    private void expectHandled(String... expected) throws InterruptedException {
        for (String next : expected) {
            assertThat(handled.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isEqualTo(next);
        }
    }
}
