package io.pocketbus.test.sdk;

import com.azure.core.amqp.AmqpMessageConstant;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.hooks.RemoteClients;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;

/**
 * Keeps the end of a received message's lock true while virtual time moves.
 *
 * <p>The SDK plans a renewal by the real clock, so the wire carries the real now plus what remains of the lock. That is
 * stale once virtual time has moved, as it does while a prefetched message waits in the SDK's buffer. It is also on the
 * wrong clock for an application that reads virtual time.
 */
final class LockEnds {
    private static final String BUFFER = "com.azure.core.amqp.implementation.MessageFlux";
    private static final String LOCKED_UNTIL = AmqpMessageConstant.LOCKED_UNTIL_KEY_ANNOTATION_NAME.getValue();

    private final Hooks hooks;
    private final Set<ServiceBusReceivedMessage> messages =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private volatile @Nullable Instant lastRenewal;

    LockEnds(Hooks hooks) {
        this.hooks = hooks;
    }

    /** Extends the operator that decodes messages as they leave the SDK's buffer, and returns any other as it is. */
    static Publisher<Object> follow(Publisher<Object> operator) {
        Object source = operator instanceof Flux<?> && operator instanceof Scannable scannable
                ? scannable.scanUnsafe(Scannable.Attr.PARENT)
                : null;
        return source != null && source.getClass().getName().equals(BUFFER)
                ? ((Flux<Object>) operator).doOnNext(LockEnds::decoded)
                : operator;
    }

    /** Notes that the SDK is about to renew a lock. */
    void renewalIsDue() {
        lastRenewal = hooks.scheduler().now();
    }

    /** A renewal leaves its message with an end on the real clock, which can be converted until time moves on. */
    void restateRenewed() {
        Instant now = hooks.scheduler().now();
        if (!now.equals(lastRenewal)) {
            return;
        }
        synchronized (messages) {
            for (ServiceBusReceivedMessage message : messages) {
                if (annotations(message).get(LOCKED_UNTIL) instanceof Date end && !(end instanceof LockEnd)) {
                    restate(message, now.plus(Duration.between(Instant.now(), end.toInstant())));
                }
            }
        }
    }

    private static void decoded(Object decoded) {
        SdkFollower follower = Lineage.current().follower();
        if (follower != null && decoded instanceof ServiceBusReceivedMessage message) {
            Instant end = follower.hooks.remoteClients().takeLockEnd(String.valueOf(message.getLockToken()));
            if (end != null) {
                follower.lockEnds().restate(message, end);
                follower.lockEnds().messages.add(message);
            }
        }
    }

    private void restate(ServiceBusReceivedMessage message, Instant end) {
        annotations(message).put(LOCKED_UNTIL, new LockEnd(hooks.remoteClients(), end));
    }

    private static Map<String, Object> annotations(ServiceBusReceivedMessage message) {
        return message.getRawAmqpMessage().getMessageAnnotations();
    }

    /** The SDK keeps the end as a date, and converts it each time that the SDK itself or the application asks. */
    @SuppressWarnings({"serial", "JavaUtilDate"})
    private static final class LockEnd extends Date {
        private final transient RemoteClients clients;
        private final Instant end;

        LockEnd(RemoteClients clients, Instant end) {
            super(clients.toApplicationClock(end).toEpochMilli());
            this.clients = clients;
            this.end = end;
        }

        @Override
        public Instant toInstant() {
            return Callers.isSdkReadingAMessage()
                    ? clients.toClock(Clock.systemUTC(), end)
                    : clients.toApplicationClock(end);
        }

        private Object writeReplace() {
            return new Date(getTime());
        }
    }
}
