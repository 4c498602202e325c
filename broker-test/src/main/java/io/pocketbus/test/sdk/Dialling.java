package io.pocketbus.test.sdk;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** Shows a namespace where each connection of its SDK clients leads, after it is made and before it is opened. */
final class Dialling {
    private static final String CONNECTION = "com.azure.core.amqp.implementation.ReactorConnection";

    private Dialling() {}

    /** Extends the operator that makes a client's connections, and returns any other as it is. */
    static Publisher<Object> follow(Publisher<Object> operator) {
        boolean makesConnections = operator.getClass().getName().equals("reactor.core.publisher.MonoSupplier")
                && Callers.sdkClasses().indexOf("ReactorConnectionCache") == 0;
        return makesConnections ? ((Mono<Object>) operator).doOnNext(Dialling::announce) : operator;
    }

    private static void announce(Object connection) {
        SdkFollower follower = SdkFollower.forThreadBoundTo(Lineage.current().follower());
        // The SDK for Event Hubs makes its connections in the same way.
        boolean isServiceBus = connection.getClass().getName().startsWith("com.azure.messaging.servicebus.");
        if (follower == null || !follower.refusesOtherEndpoints() || !isServiceBus) {
            return;
        }
        try {
            // Nothing public tells a connection's port, or the host of a custom endpoint.
            Field field = Class.forName(CONNECTION, false, connection.getClass().getClassLoader())
                    .getDeclaredField("handler");
            field.setAccessible(true);
            Object handler = field.get(connection);
            follower.aboutToDial(
                    (String) field.getType().getMethod("getHostname").invoke(handler),
                    (int) field.getType().getMethod("getProtocolPort").invoke(handler));
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new UnsupportedOperationException(
                    "Pocketbus cannot tell where this Service Bus client would connect, so it was stopped. Run the test"
                            + " on the class path, with a version of the SDK that Pocketbus is tested with.",
                    e);
        }
    }
}
