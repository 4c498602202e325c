package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ClientOptions;
import io.pocketbus.ErrorSource;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import io.pocketbus.spi.ReceiverLink;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The clients on a back end that fails, or lacks something, in ways that the engine does not. */
class FaultyBackEndTest extends ProcessorFixture {
    /** What answers in place of the connection's and the receiver links' methods, by name. */
    private final Map<String, Callable<Object>> answers = new ConcurrentHashMap<>();

    private final ServiceBusClient faulty = Plumbing.newClient(
            intercepted(Connection.class, Plumbing.connectionOf(bus.client())), ClientOptions.defaults());

    @Test
    void onlyAClosedBackEndEndsAProcessor() {
        answers.put("receive", () -> {
            throw new IllegalStateException("A bug.");
        });
        send("a");
        faulty.getQueueProcessor("orders", options().build()).start();
        letProcessorsWork();
        assertThat(errors).singleElement().satisfies(error -> {
            assertThat(error.errorSource()).isEqualTo(ErrorSource.RECEIVE);
            assertThat(error.exception()).hasMessage("A bug.");
        });

        answers.clear();
        time.advance(SECOND);
        assertThat(handled).containsExactly("a");
    }

    @Test
    void onlyAClosedBackEndEndsAnIterationQuietly() {
        answers.put("receive", () -> {
            throw new IllegalStateException("A bug.");
        });
        assertThatThrownBy(faulty.getQueueReceiver("orders").iterator()::hasNext)
                .hasMessage("A bug.");
    }

    @Test
    void aReceiveThatCannotBeCalledOffFailsAndCanBeCancelledAgain() {
        answers.put("receive", () -> new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                throw new AssertionError("A bug.");
            }
        });
        var pending = faulty.getQueueReceiver("orders").receiveMessagesAsync(1);

        assertThat(pending.cancel(false)).isFalse();
        assertThat(pending.cancel(false)).isFalse();
        assertThatThrownBy(pending::join).hasRootCauseMessage("A bug.");
    }

    @Test
    void whatABackEndCannotTakeBackIsDeliveredDespiteACancel() {
        send("a");
        var deliveries = Plumbing.connectionOf(client)
                .openReceiver(EntityPath.parse("orders"), ServiceBusReceiveMode.PEEK_LOCK)
                .receive(1)
                .join();
        answers.put("canRelease", () -> false);
        answers.put("receive", () -> new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                complete(deliveries);
                return false;
            }
        });
        var receiver = faulty.getQueueReceiver("orders");

        var pending = receiver.receiveMessagesAsync(1);
        assertThat(pending.cancel(false)).isFalse();
        assertThat(bodies(pending.join())).containsExactly("a");

        var blocked = block(() -> receiver.receiveMessages(1));
        blocked.thread().interrupt();
        assertThat(bodies(blocked.result().join())).containsExactly("a");
    }

    @Test
    void whatABackEndCannotTakeBackIsHandledDespiteAStop() {
        AtomicBoolean queued = new AtomicBoolean();
        answers.put("canRelease", () -> false);
        send("a", "b");
        var processor = faulty.getQueueProcessor(
                "orders",
                options()
                        .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                        .prefetchCount(10)
                        .executor(work -> queued.set(true))
                        .build());
        processor.start();
        eventually(queued::get);
        assertThat(remaining("orders")).as("not prefetched").isOne();
        processor.stop();

        assertThat(handled).containsExactly("a");
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerThatMeetsTheMemoryBudgetPausesAndKeepsItsMessage(ServiceBusReceiveMode mode) {
        var until = time.now().plus(HOUR);
        send("a", "b");
        start(options().receiveMode(mode).onMessage(context -> {
            if (time.now().isBefore(until)) {
                throw new CompletionException(ServiceBusQuotaExceededException.ofMemoryBudget("Spent."));
            }
            handled.add(context.message().bodyAsString() + context.message().deliveryCount());
        }));
        time.advance(HOUR.plus(Duration.ofSeconds(30)));

        assertThat(handled).isEqualTo(List.of("a0", "b0"));
        assertThat(errors).hasSizeBetween(100, 200);
        assertThat(remaining("orders")).isZero();
    }

    private <T> T intercepted(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Callable<Object> answer = answers.get(method.getName());
                    try {
                        Object result = answer != null ? answer.call() : method.invoke(real, arguments);
                        return result instanceof ReceiverLink link ? intercepted(ReceiverLink.class, link) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
