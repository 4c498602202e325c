package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusMessageBatch;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.List;
import reactor.core.publisher.Mono;

/** The three things that this module needs and the SDK keeps to itself. No other class reaches into it. */
final class SdkInternals {
    private final Method release;
    private final Field isSettled;
    private final Method batchContents;

    SdkInternals() {
        try {
            release = ServiceBusReceiverAsyncClient.class.getDeclaredMethod("release", ServiceBusReceivedMessage.class);
            isSettled = ServiceBusReceivedMessage.class.getDeclaredField("isSettled");
            batchContents = ServiceBusMessageBatch.class.getDeclaredMethod("getMessages");
            release.setAccessible(true);
            batchContents.setAccessible(true);
            isSettled.setAccessible(true);
        } catch (InaccessibleObjectException e) {
            throw new IllegalStateException(
                    "On the module path, broker-azure needs the JVM option --add-opens"
                            + " com.azure.messaging.servicebus/com.azure.messaging.servicebus=io.pocketbus.azure",
                    e);
        } catch (ReflectiveOperationException e) {
            throw unfit(e);
        }
    }

    /** Unlocks a message without counting a delivery, which only the SDK's blocking client does of its own accord. */
    Mono<?> release(ServiceBusReceiverAsyncClient client, ServiceBusReceivedMessage message) {
        try {
            return (Mono<?>) release.invoke(client, message);
        } catch (ReflectiveOperationException e) {
            throw unfit(e);
        }
    }

    /** Lets a message be settled again: the SDK holds it settled even when the transaction rolled back. */
    void unsettle(ServiceBusReceivedMessage message) {
        try {
            isSettled.setBoolean(message, false);
        } catch (IllegalAccessException e) {
            throw unfit(e);
        }
    }

    /** Fills a batch up to the service's limit, which the link checks; its own adding stops a 64th short of that. */
    @SuppressWarnings("unchecked") // The method is declared to return this type.
    void fill(ServiceBusMessageBatch batch, List<ServiceBusMessage> messages) {
        try {
            ((List<ServiceBusMessage>) batchContents.invoke(batch)).addAll(messages);
        } catch (ReflectiveOperationException e) {
            throw unfit(e);
        }
    }

    private static IllegalStateException unfit(ReflectiveOperationException cause) {
        return new IllegalStateException(
                "This version of azure-messaging-servicebus does not work with broker-azure. Use the version that"
                        + " broker-azure depends on.",
                cause);
    }
}
