package io.pocketbus.spring.listeners;

import io.pocketbus.core.Adapters;
import io.pocketbus.core.time.Idleness;
import io.pocketbus.test.TestNamespace;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.springframework.context.ApplicationContext;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.listener.AbstractMessageListenerContainer;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;
import org.springframework.jms.listener.adapter.ListenerExecutionFailedException;

/** The containers behind {@code @JmsListener} methods, and those that are beans. */
final class JmsListeners {

    private final ApplicationContext context;
    private final TestNamespace namespace;
    private final Idleness idleness;
    private final List<JmsAttachment> attachments = new ArrayList<>();

    JmsListeners(ApplicationContext context, TestNamespace namespace) {
        this.context = context;
        this.namespace = namespace;
        idleness = Adapters.hooks(namespace.bus()).idleness();
    }

    void reportFailures() {
        for (AbstractMessageListenerContainer container : containers()) {
            Object own = container.getMessageListener();
            if (own != null && !(own instanceof Reporting)) {
                LongConsumer onReturn = container instanceof DefaultMessageListenerContainer polling
                        ? follow(polling)::handled
                        : start -> {};
                container.setMessageListener(
                        new Reporting(namespace, idleness, destinationOf(container), own, onReturn));
            }
        }
    }

    void awaitAttached() {
        attachments.forEach(JmsAttachment::await);
    }

    private JmsAttachment follow(DefaultMessageListenerContainer container) {
        JmsAttachment attachment = new JmsAttachment(container, destinationOf(container), namespace.bus(), idleness);
        attachments.add(attachment);
        var unused = idleness.addProbe(attachment::findsQuiet);
        return attachment;
    }

    private List<AbstractMessageListenerContainer> containers() {
        List<Object> all = new ArrayList<>(context.getBeansOfType(AbstractMessageListenerContainer.class, false, false)
                .values());
        context.getBeansOfType(JmsListenerEndpointRegistry.class, false, false)
                .values()
                .forEach(registry -> all.addAll(registry.getListenerContainers()));
        return all.stream()
                .filter(AbstractMessageListenerContainer.class::isInstance)
                .map(AbstractMessageListenerContainer.class::cast)
                .toList();
    }

    private static String destinationOf(AbstractMessageListenerContainer container) {
        return Objects.requireNonNullElse(container.getDestinationName(), String.valueOf(container.getDestination()));
    }

    /** Announces each call, for waiting. An error handler would hear of a failure only after the rollback, by when the test may have ended. */
    record Reporting(
            TestNamespace namespace, Idleness idleness, String destination, Object listener, LongConsumer onReturn)
            implements SessionAwareMessageListener<Message> {
        @Override
        @SuppressWarnings("unchecked") // The container makes the same cast.
        public void onMessage(Message message, Session session) throws JMSException {
            long start = System.nanoTime();
            Runnable end = idleness.beginRemoteHandler();
            try {
                if (listener instanceof SessionAwareMessageListener<?> aware) {
                    ((SessionAwareMessageListener<Message>) aware).onMessage(message, session);
                } else {
                    ((MessageListener) listener).onMessage(message);
                }
            } catch (JMSException | RuntimeException | Error failure) {
                Throwable cause = failure instanceof ListenerExecutionFailedException ? failure.getCause() : null;
                namespace.handlerFailed(
                        destination, message.getJMSMessageID(), Objects.requireNonNullElse(cause, failure));
                throw failure;
            } finally {
                onReturn.accept(start);
                end.run();
            }
        }
    }
}
