package io.pocketbus.core.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ListenerTest extends TracedNamespace {
    private final List<BrokerEvent> heard = new CopyOnWriteArrayList<>();

    @Test
    void eventsComeInOrderAndDeadlinesNeedNoOtherCall() {
        queue("q", o -> o);
        bus.addListener(heard::add);
        send("q", message());
        poll(receiver("q"));
        time.advance(Duration.ofMinutes(1));

        assertThat(heard).extracting(BrokerEvent::kind).containsExactly(Kind.ACCEPTED, Kind.LOCKED, Kind.LOCK_EXPIRED);
    }

    @Test
    void aListenerMayCallTheBrokerAndThrow() {
        queue("q", o -> o);
        bus.addListener(event -> {
            bus.purge("q");
            heard.add(event);
            throw new IllegalStateException("listener bug");
        });
        send("q", message());
        time.advance(Duration.ZERO);

        assertThat(heard).extracting(BrokerEvent::kind).containsExactly(Kind.ACCEPTED, Kind.PURGED);
    }

    @Test
    void aListenerMayThrowACheckedExceptionAsKotlinDoes() {
        queue("q", o -> o);
        bus.addListener(event -> {
            heard.add(event);
            ListenerTest.<RuntimeException>throwUndeclared(new IOException("disk full"));
        });
        send("q", message());
        send("q", message());
        time.advance(Duration.ZERO);

        assertThat(heard).hasSize(2);
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> void throwUndeclared(Exception failure) throws E {
        throw (E) failure;
    }

    @Test
    void aClosedRegistrationHearsNoMore() {
        queue("q", o -> o);
        var registration = bus.addListener(heard::add);
        send("q", message());
        registration.close();
        send("q", message());
        time.advance(Duration.ZERO);

        assertThat(heard).hasSize(1);
    }

    @Test
    void aStuckListenerStopsSendsRatherThanFillTheHeap() {
        rebuild(b -> b.trace(false).memoryBudget(1_000_000));
        bus.admin().createTopic("t");
        long empty = bus.memoryUsed();
        var unstuck = new CompletableFuture<Boolean>();
        bus.addListener(event -> unstuck.join());

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 1000; i++) {
                        send("t", message().body(new byte[10_000]));
                    }
                })
                .isInstanceOf(ServiceBusQuotaExceededException.class);
        unstuck.complete(true);
        time.advance(Duration.ZERO);
        assertThat(bus.memoryUsed()).isEqualTo(empty);
    }

    @Test
    void countersSeeDeadlinesThatAreDueAndStartAgainAfterAReset() {
        queue("q", o -> o);
        send("q", message());
        poll(receiver("q"));
        time.advance(Duration.ofMinutes(1));
        assertThat(bus.count(Kind.LOCK_EXPIRED)).isOne();

        bus.reset();
        assertThat(bus.count(Kind.LOCK_EXPIRED)).isZero();
    }

    @Test
    void closingOneRegistrationLeavesTheOthersPrompt() {
        queue("q", o -> o);
        bus.addListener(heard::add);
        bus.addListener(event -> {}).close();
        send("q", message());
        poll(receiver("q"));
        time.advance(Duration.ofMinutes(1));

        assertThat(heard).extracting(BrokerEvent::kind).endsWith(Kind.LOCK_EXPIRED);
    }

    @Test
    void countersNeedNoListenerAndOutliveTheNamespace() {
        rebuild(b -> b.trace(false));
        queue("q", o -> o);
        send("q", message());
        send("q", message());
        var receiver = receiver("q");
        receiver.completeMessage(poll(receiver).get(0));
        time.advance(Duration.ofMinutes(1));
        bus.close();

        assertThat(bus.count(Kind.ACCEPTED)).isEqualTo(2);
        assertThat(bus.count(Kind.COMPLETED)).isOne();
        assertThat(bus.count(Kind.LOCK_EXPIRED)).isOne();
    }

    @Test
    void refusedSendsDoNotPileUpBehindAStuckListener() {
        rebuild(b -> b.trace(false).memoryBudget(1_000_000));
        queue("q", o -> o);
        var unstuck = new CompletableFuture<Boolean>();
        bus.addListener(event -> unstuck.join());

        for (int i = 0; i < 200; i++) {
            try {
                send("q", message().body(new byte[100_000]));
            } catch (ServiceBusQuotaExceededException full) {
                bus.purge("q");
            }
        }

        assertThat(bus.count(Kind.REFUSED)).isGreaterThan(100);
        assertThat(bus.memoryUsed()).isLessThan(1_250_000);
        unstuck.complete(true);
    }

    @Test
    void aStuckListenerMissesEventsRatherThanFillTheHeapAndTheirNumbersShowIt() {
        rebuild(b -> b.trace(false).memoryBudget(100_000));
        queue("q", o -> o.maxDeliveryCount(Integer.MAX_VALUE));
        var unstuck = new CompletableFuture<Boolean>();
        bus.addListener(event -> heard.add(unstuck.thenApply(ignored -> event).join()));
        send("q", message());
        var receiver = receiver("q");

        IntStream.range(0, 5_000)
                .forEach(i -> receiver.abandonMessage(poll(receiver).get(0)));

        assertThat(bus.memoryUsed()).isLessThan(130_000);
        unstuck.complete(true);
        time.advance(Duration.ZERO);
        poll(receiver);
        time.advance(Duration.ZERO);
        assertThat(heard).hasSizeLessThan(2_000).last().matches(event -> event.number() == 10_002);
    }
}
