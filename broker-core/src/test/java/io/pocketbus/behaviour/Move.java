package io.pocketbus.behaviour;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;

/** What the holder of a lock can do with a message. */
enum Move {
    COMPLETE,
    ABANDON,
    DEFER,
    DEAD_LETTER,
    RENEW;

    void make(ServiceBusReceiver receiver, ServiceBusReceivedMessage message) {
        switch (this) {
            case COMPLETE -> receiver.completeMessage(message);
            case ABANDON -> receiver.abandonMessage(message);
            case DEFER -> receiver.deferMessage(message);
            case DEAD_LETTER -> receiver.deadLetterMessage(message);
            case RENEW -> receiver.renewMessageLock(message);
        }
    }

    /** Asserts that every move on the message fails in the given way. */
    static void assertAllFail(
            Class<? extends RuntimeException> failure, ServiceBusReceiver receiver, ServiceBusReceivedMessage message) {
        for (Move move : values()) {
            assertThrows(failure, () -> move.make(receiver, message), move.name());
        }
    }
}
