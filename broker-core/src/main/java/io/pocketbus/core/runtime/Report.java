package io.pocketbus.core.runtime;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events of one message, in a form that is cheap to make and to keep. Immutable, so it is read outside the lock. */
public interface Report {
    /** Returns the message, or null if there are no events. */
    @Nullable
    ServiceBusMessage message();

    /** Returns the number of its last event, or if it has none, of the last before it. */
    long lastNumber();

    /** Returns how many events there are. */
    int count();

    /** Returns the events, each of which may be worked out anew whenever it is read. */
    List<BrokerEvent> events();

    /** Returns the heap that keeping the report takes, beyond its message. */
    long weight();

    /** One event, ready made. */
    record Single(BrokerEvent event) implements Report {
        private static final int WEIGHT = 128;

        /** An exception with its text and a stack trace of some depth. */
        private static final int EXCEPTION_WEIGHT = 4096;

        @Override
        public ServiceBusMessage message() {
            return event.message();
        }

        @Override
        public long lastNumber() {
            return event.number();
        }

        @Override
        public int count() {
            return 1;
        }

        @Override
        public List<BrokerEvent> events() {
            return List.of(event);
        }

        @Override
        public long weight() {
            String description = event.description();
            return WEIGHT
                    + (description == null ? 0 : 2L * description.length())
                    + (event.exception() == null ? 0 : EXCEPTION_WEIGHT);
        }
    }

    /**
     * No event, but the weight of something that the namespace has let go of and earlier reports still refer to. Sinks
     * drop reports oldest first, so they pay for it for at least as long as they keep it alive.
     */
    record Leftover(long lastNumber, long weight) implements Report {
        @Override
        public @Nullable ServiceBusMessage message() {
            return null;
        }

        @Override
        public int count() {
            return 0;
        }

        @Override
        public List<BrokerEvent> events() {
            return List.of();
        }
    }
}
