package io.pocketbus.test.sdk;

import com.azure.core.amqp.AmqpMessageConstant;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import io.pocketbus.core.hooks.RemoteClients;
import java.time.Instant;
import java.util.Date;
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

    private LockEnds() {}

    /** Extends the operator that decodes messages as they leave the SDK's buffer, and returns any other as it is. */
    static Publisher<Object> follow(Publisher<Object> operator) {
        Object source = operator instanceof Flux<?> && operator instanceof Scannable scannable
                ? scannable.scanUnsafe(Scannable.Attr.PARENT)
                : null;
        return source != null && source.getClass().getName().equals(BUFFER)
                ? ((Flux<Object>) operator).doOnNext(LockEnds::restate)
                : operator;
    }

    private static void restate(Object decoded) {
        SdkFollower follower = Lineage.current().follower();
        if (follower != null && decoded instanceof ServiceBusReceivedMessage message) {
            RemoteClients clients = follower.hooks.remoteClients();
            Instant end = clients.takeLockEnd(String.valueOf(message.getLockToken()));
            if (end != null) {
                message.getRawAmqpMessage()
                        .getMessageAnnotations()
                        .put(
                                AmqpMessageConstant.LOCKED_UNTIL_KEY_ANNOTATION_NAME.getValue(),
                                new LockEnd(clients, end));
            }
        }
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
            return Callers.isSdkReadingAMessage() ? clients.toRealClock(end) : clients.toApplicationClock(end);
        }

        private Object writeReplace() {
            return new Date(getTime());
        }
    }
}
