package io.pocketbus.azure.links;

import com.azure.core.amqp.AmqpLink;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusMessageBatch;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.qpid.proton.engine.Receiver;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;

/** What this module needs and the SDK keeps to itself. No other class reaches into it. */
final class SdkInternals {
    private static final String SERVICE_BUS = "com.azure.messaging.servicebus.";
    private static final String AMQP = "com.azure.core.amqp.implementation.";

    private final Method release;
    private final Field isSettled;
    private final Method batchContents;

    // From a client to the links that it opens, or to its session's link.
    private final Field consumer;
    private final Field messageFlux;
    private final Field linkSource;
    private final Field sessionManager;
    private final Field sessionReceiver;
    private final Field sessionLink;

    // From a link to Proton's receiver, and to the one thread that may touch it.
    private final Field protonReceiver;
    private final Field dispatcher;
    private final Method dispatch;

    SdkInternals() {
        try {
            release = ServiceBusReceiverAsyncClient.class.getDeclaredMethod("release", ServiceBusReceivedMessage.class);
            isSettled = field(ServiceBusReceivedMessage.class, "isSettled");
            batchContents = ServiceBusMessageBatch.class.getDeclaredMethod("getMessages");
            consumer = field(ServiceBusReceiverAsyncClient.class, "consumer");
            messageFlux = field(Class.forName(SERVICE_BUS + "ServiceBusAsyncConsumer"), "messageFlux");
            linkSource = field(FluxOperator.class, "source");
            sessionManager = field(ServiceBusReceiverAsyncClient.class, "sessionManager");
            sessionReceiver = field(Class.forName(SERVICE_BUS + "ServiceBusSingleSessionManager"), "sessionReceiver");
            sessionLink = field(sessionReceiver.getType(), "sessionLink");
            protonReceiver = field(Class.forName(AMQP + "ReactorReceiver"), "receiver");
            dispatcher = field(protonReceiver.getDeclaringClass(), "dispatcher");
            dispatch = dispatcher.getType().getMethod("invoke", Runnable.class);
            release.setAccessible(true);
            batchContents.setAccessible(true);
        } catch (InaccessibleObjectException e) {
            throw new IllegalStateException(
                    "On the module path, broker-azure needs the JVM options --add-opens"
                            + " com.azure.messaging.servicebus/com.azure.messaging.servicebus=io.pocketbus.azure"
                            + " --add-opens com.azure.core.amqp/com.azure.core.amqp.implementation=io.pocketbus.azure",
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

    /** Reports each link that a client without a session opens. Belongs between receiveMessages and subscribing. */
    void onEachLink(ServiceBusReceiverAsyncClient client, Consumer<AmqpLink> listener) {
        try {
            Object messages = messageFlux.get(((AtomicReference<?>) consumer.get(client)).get());
            if (messages == null) {
                throw olderStack();
            }
            Flux<?> links = (Flux<?>) linkSource.get(messages);
            linkSource.set(messages, links.doOnNext(link -> listener.accept((AmqpLink) link)));
        } catch (IllegalAccessException e) {
            throw unfit(e);
        }
    }

    AmqpLink sessionLink(ServiceBusReceiverAsyncClient client) {
        try {
            Object manager = sessionManager.get(client);
            if (!sessionReceiver.getDeclaringClass().isInstance(manager)) {
                throw olderStack();
            }
            return (AmqpLink) sessionLink.get(sessionReceiver.get(manager));
        } catch (IllegalAccessException e) {
            throw unfit(e);
        }
    }

    /** Queues work on a receiving link for its connection's thread. Returns false if that thread has ended. */
    boolean onIoThread(AmqpLink link, Consumer<Receiver> work) {
        try {
            Receiver receiver = (Receiver) protonReceiver.get(link);
            Runnable task = () -> work.accept(receiver);
            dispatch.invoke(dispatcher.get(link), task);
            return true;
        } catch (InvocationTargetException refused) {
            return false;
        } catch (IllegalAccessException e) {
            throw unfit(e);
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static IllegalStateException olderStack() {
        return new IllegalStateException("broker-azure cannot receive with the SDK's older stack. Remove the settings"
                + " com.azure.messaging.servicebus.*.v2=false.");
    }

    private static IllegalStateException unfit(ReflectiveOperationException cause) {
        return new IllegalStateException(
                "This version of azure-messaging-servicebus does not work with broker-azure. Use the version that"
                        + " broker-azure depends on.",
                cause);
    }
}
