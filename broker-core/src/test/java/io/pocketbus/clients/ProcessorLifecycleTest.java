package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessorLifecycleTest extends ProcessorFixture {
    @Test
    void aProcessorCanStopAndStartAgainUntilItIsClosed() {
        var processor = start(options());
        assertThatThrownBy(processor::start).isInstanceOf(IllegalStateException.class);
        processor.stop();
        processor.stop();
        send("a");
        letProcessorsWork();
        assertThat(handled).isEmpty();

        processor.start();
        letProcessorsWork();
        assertThat(handled).containsExactly("a");
        processor.close();
        assertThatThrownBy(processor::start).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void stoppingWaitsForTheHandlerAndGivesBackTheRestUncounted(int prefetchCount) {
        Semaphore gate = new Semaphore(0);
        send("a", "b", "c");
        var processor = start(options().prefetchCount(prefetchCount).onMessage(context -> {
            gate.acquire();
            handled.add("stopping " + context.isStopping());
        }));
        eventually(gate::hasQueuedThreads);
        var stopped = processor.stopAsync();
        assertThat(stopped).isNotDone();
        gate.release();
        stopped.join();
        assertThat(handled).containsExactly("stopping true");
        assertThat(remaining("orders")).isEqualTo(2);
        assertThat(poll()).extracting(ServiceBusReceivedMessage::deliveryCount).containsExactly(0, 0);
    }

    @Test
    void stoppingDoesNotWaitForAnExecutorThatNeverRunsItsTask() {
        AtomicBoolean queued = new AtomicBoolean();
        send("a");
        var processor = start(options().executor(work -> queued.set(true)));
        eventually(queued::get);
        processor.stop();
        assertThat(poll()).extracting(ServiceBusReceivedMessage::deliveryCount).containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void handlersMayCloseTheirProcessorOrClientAndAreStillSettled(boolean closeClient) {
        CyclicBarrier bothRunning = new CyclicBarrier(2);
        AtomicReference<AutoCloseable> target = new AtomicReference<>();
        var processor = start(options().maxConcurrentCalls(2).onMessage(context -> {
            bothRunning.await();
            target.get().close();
        }));
        target.set(closeClient ? client : processor);
        send("a", "b", "c");
        eventually(() -> !processor.isRunning());
        processor.close();
        assertThat(errors).isEmpty();
        assertThat(remaining("orders")).isOne();
    }

    @Test
    void aRunningHandlerCanUseTheClientWhileThatIsClosing() {
        Semaphore gate = new Semaphore(0);
        var sender = client.getQueueSender("orders");
        send("a");
        start(options().onMessage(context -> {
            gate.acquire();
            sender.sendMessage(ServiceBusMessage.of("reply"));
        }));
        eventually(gate::hasQueuedThreads);
        var closing = block(() -> {
            client.close();
            return sender.isClosed();
        });
        gate.release();
        assertThat(closing.result().join()).isTrue();
        assertThat(bodies(poll())).containsExactly("reply");
    }

    @Test
    void aProcessorKeepsTheJvmAliveUntilItsNamespaceCloses() {
        var processor = start(options().identifier("anchored"));
        Thread anchor = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().endsWith("anchored"))
                .findFirst()
                .orElseThrow();
        assertThat(anchor.isDaemon()).isFalse();
        bus.close();
        eventually(() -> !anchor.isAlive());
        assertThat(processor.isRunning()).isFalse();
        assertThat(errors).isEmpty();
    }

    @Test
    void aProcessorSurvivesAReset() {
        start(options());
        bus.reset();
        send("a");
        letProcessorsWork();
        assertThat(handled).containsExactly("a");
    }
}
