package io.pocketbus.test.sdk;

import io.pocketbus.test.sdk.SdkTimer.Kind;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/**
 * A {@code Mono.delay} that the SDK made for one of the timers that follow virtual time. It is marked when it is made,
 * since the stack at the moment of subscription may be anyone's. All other timers stay on the real clock, the time-outs
 * of operations among them, so none of those can fire while its answer is on the way.
 */
final class SdkDelay extends Mono<Object> {
    private static final Map<String, Kind> MAKERS = Map.ofEntries(
            Map.entry("LockRenewalOperation", Kind.RENEWAL),
            Map.entry("ServiceBusSessionReactorReceiver", Kind.IDLE_TIME_OUT),
            Map.entry("ServiceBusSessionReceiver", Kind.IDLE_TIME_OUT),
            Map.entry("WindowedSubscriber", Kind.BLOCKING_WAIT),
            Map.entry("SynchronousReceiveWork", Kind.BLOCKING_WAIT),
            Map.entry("ServiceBusProcessor", Kind.PAUSE),
            Map.entry("ServiceBusReceiveLinkProcessor", Kind.PAUSE),
            Map.entry("AmqpChannelProcessor", Kind.PAUSE),
            Map.entry("ReactorConnectionCache", Kind.PAUSE),
            Map.entry("RequestResponseChannelCache", Kind.PAUSE));

    private static final ThreadLocal<@Nullable Kind> BEING_SCHEDULED = new ThreadLocal<>();

    private final Publisher<Object> delay;
    private final Kind kind;

    private SdkDelay(Publisher<Object> delay, Kind kind) {
        this.delay = delay;
        this.kind = kind;
    }

    /** Marks an operator that has just been made if it is such a delay, and returns any other as it is. */
    static Publisher<Object> mark(Publisher<Object> operator) {
        if (!operator.getClass().getName().equals("reactor.core.publisher.MonoDelay")) {
            return operator;
        }
        Kind kind = Callers.callerOfMonoDelay().map(MAKERS::get).orElse(null);
        return kind == null ? operator : new SdkDelay(operator, kind);
    }

    /** Returns the kind of the delay that this thread is subscribing to, if it is a marked one. */
    static @Nullable Kind beingScheduled() {
        return BEING_SCHEDULED.get();
    }

    /** Returns the kind of the timer that this thread is scheduling, or null if it stays on the real clock. */
    static @Nullable Kind kindOfTimerBeingScheduled() {
        Kind marked = BEING_SCHEDULED.get();
        return marked == null && Callers.isPauseBetweenLinks() ? Kind.PAUSE : marked;
    }

    @Override
    public void subscribe(CoreSubscriber<? super Object> subscriber) {
        Kind outer = BEING_SCHEDULED.get();
        BEING_SCHEDULED.set(kind);
        try {
            delay.subscribe(subscriber);
        } finally {
            BEING_SCHEDULED.set(outer);
        }
    }
}
