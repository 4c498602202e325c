package io.pocketbus.test;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.core.Pocketbus;
import java.util.Objects;

/**
 * AssertJ assertions on a namespace and its messages. They read without locking, consuming or expiring anything, and can
 * be imported statically beside AssertJ's own. Each check of a namespace first waits until its consumers are idle, except
 * inside a handler or {@code eventually}, or after {@link NamespaceAssert#withoutWaiting}.
 */
public final class PocketbusAssertions {
    private PocketbusAssertions() {}

    /** Starts assertions on a namespace and the entities in it. */
    public static NamespaceAssert assertThat(Pocketbus bus) {
        return new NamespaceAssert(new Viewer(Objects.requireNonNull(bus, "bus"), /* waits= */ true));
    }

    /** Starts assertions on a message that was received or peeked. */
    public static MessageAssert assertThat(ServiceBusReceivedMessage message) {
        return new MessageAssert(Sighting.of(Objects.requireNonNull(message, "message")));
    }

    /** Starts assertions on a message's content. */
    public static MessageAssert assertThat(ServiceBusMessage message) {
        return new MessageAssert(new Sighting(Objects.requireNonNull(message, "message"), null, null, "a message"));
    }
}
