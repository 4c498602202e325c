package io.pocketbus.spring.listeners;

import io.pocketbus.test.TestNamespace;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** A context's listeners. The test kit follows the SDK's processors by itself; this adds what Spring hides from it. */
public final class Listeners {
    private final TestNamespace namespace;
    private final @Nullable JmsListeners jms;

    private Listeners(TestNamespace namespace, @Nullable JmsListeners jms) {
        this.namespace = namespace;
        this.jms = jms;
    }

    /** Follows the listeners of a context that has not started yet. */
    public static Listeners of(ConfigurableApplicationContext context, TestNamespace namespace) {
        if (has("com.azure.spring.integration.servicebus.inbound.ServiceBusInboundChannelAdapter")) {
            context.getBeanFactory().addBeanPostProcessor(new ChannelFailures(namespace));
        }
        boolean hasJms = has("org.springframework.jms.config.JmsListenerEndpointRegistry")
                && has("jakarta.jms.ConnectionFactory");
        return new Listeners(namespace, hasJms ? new JmsListeners(context, namespace) : null);
    }

    /** Is called when every listener exists and none has started. */
    public void beforeStart() {
        if (jms != null) {
            jms.reportFailures();
        }
    }

    /** Returns once every listener that has been started is attached, and has handled what was waiting for it. */
    public void awaitAttached() {
        if (jms != null) {
            jms.awaitAttached();
        }
        namespace.awaitIdle();
    }

    private static boolean has(String className) {
        return ClassUtils.isPresent(className, Listeners.class.getClassLoader());
    }
}
