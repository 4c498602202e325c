package io.pocketbus.test;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.spi.EntityPath;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Set;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;

/** The parameters that a test can ask for. */
final class Parameters {
    private static final Set<Class<?>> TYPES = Set.of(
            Pocketbus.class,
            ServiceBusClient.class,
            ServiceBusAdministrationClient.class,
            VirtualTime.class,
            Faults.class,
            TestNamespace.class);

    private Parameters() {}

    /** Leaves what Spring or Mockito would inject to them, since JUnit refuses a parameter that two extensions claim. */
    static boolean supports(ParameterContext parameter) {
        Class<?> type = parameter.getParameter().getType();
        if (parameter.isAnnotated(ForEntity.class)) {
            return true;
        }
        boolean ours = TYPES.contains(type)
                || type == ServiceBusSender.class
                || type == ServiceBusReceiver.class
                || OptionalClients.Types.ALL.contains(type.getName());
        return ours
                && !isForAnotherFramework(parameter.getParameter())
                && !isForAnotherFramework(parameter.getDeclaringExecutable());
    }

    static Object resolve(ParameterContext parameter, TestRun run) {
        Class<?> type = parameter.getParameter().getType();
        TestNamespace namespace = run.namespace();
        ForEntity entity = parameter.findAnnotation(ForEntity.class).orElse(null);
        if (entity != null && type == ServiceBusSender.class) {
            return sender(entity.value(), run);
        } else if (entity != null && type == ServiceBusReceiver.class) {
            return receiver(entity, run.client());
        } else if (entity != null || type == ServiceBusSender.class || type == ServiceBusReceiver.class) {
            throw new ParameterResolutionException("A parameter needs @ForEntity(\"name\") if, and only if, it is an"
                    + " io.pocketbus.ServiceBusSender or ServiceBusReceiver, but found " + parameter.getParameter()
                    + ".");
        } else if (type == Pocketbus.class) {
            return namespace.bus();
        } else if (type == ServiceBusClient.class) {
            return run.client();
        } else if (type == ServiceBusAdministrationClient.class) {
            return namespace.bus().admin();
        } else if (type == VirtualTime.class) {
            return namespace.time();
        } else if (type == Faults.class) {
            return Faults.of(namespace.bus());
        }
        return type == TestNamespace.class ? namespace : namespace.provide(type);
    }

    private static boolean isForAnotherFramework(AnnotatedElement element) {
        for (Annotation annotation : element.getAnnotations()) {
            String name = annotation.annotationType().getName();
            if (name.startsWith("org.springframework.beans.") || name.startsWith("org.mockito.")) {
                return true;
            }
        }
        return false;
    }

    private static ServiceBusSender sender(String name, TestRun run) {
        return run.namespace().bus().admin().topicExists(name)
                ? run.client().getTopicSender(name)
                : run.client().getQueueSender(name);
    }

    private static ServiceBusReceiver receiver(ForEntity entity, ServiceBusClient client) {
        EntityPath path = EntityPath.parse(entity.value());
        ReceiverOptions.Builder options = ReceiverOptions.builder().receiveMode(entity.receiveMode());
        if (path.subQueue() != null) {
            options.subQueue(path.subQueue());
        }
        if (!entity.sessionId().isEmpty()) {
            options.sessionId(entity.sessionId());
        }
        return path.subscription() == null
                ? client.getQueueReceiver(path.name(), options.build())
                : client.getSubscriptionReceiver(path.name(), path.subscription(), options.build());
    }
}
