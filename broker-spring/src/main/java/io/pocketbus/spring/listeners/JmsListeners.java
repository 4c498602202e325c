package io.pocketbus.spring.listeners;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.core.Tier;
import io.pocketbus.test.TestNamespace;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.listener.AbstractMessageListenerContainer;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;
import org.springframework.jms.listener.adapter.ListenerExecutionFailedException;

/** The containers behind {@code @JmsListener} methods, and those that are beans. */
final class JmsListeners {
    private static final Logger LOG = LoggerFactory.getLogger(JmsListeners.class);
    private static final Duration LONGEST_ATTACH = Duration.ofSeconds(30);

    private final ApplicationContext context;
    private final TestNamespace namespace;

    JmsListeners(ApplicationContext context, TestNamespace namespace) {
        this.context = context;
        this.namespace = namespace;
    }

    void reportFailures() {
        for (AbstractMessageListenerContainer container : containers()) {
            Object own = container.getMessageListener();
            if (own != null && !(own instanceof Reporting)) {
                container.setMessageListener(new Reporting(namespace, destinationOf(container), own));
            }
        }
    }

    /** A container connects in the background, and publishes no event when it has. */
    void awaitAttached() {
        for (AbstractMessageListenerContainer container : containers()) {
            if (container instanceof DefaultMessageListenerContainer polling
                    && polling.isRunning()
                    && polling.getCacheLevel() >= DefaultMessageListenerContainer.CACHE_CONSUMER
                    && canAttach(polling)) {
                awaitAttached(polling);
            }
        }
    }

    /** A test need not declare the entities of listeners that it does not use. On Premium, attaching creates them. */
    private boolean canAttach(DefaultMessageListenerContainer container) {
        String path = container.getDestinationName();
        try {
            if (path != null && namespace.bus().tier() != Tier.PREMIUM) {
                var unused = namespace.bus().inspect(path);
            }
            return true;
        } catch (MessagingEntityNotFoundException e) {
            LOG.warn("The JMS listener on '{}' will get nothing, since the test declares no such entity.", path);
            return false;
        }
    }

    private void awaitAttached(DefaultMessageListenerContainer container) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollInterval(Duration.ofMillis(2))
                    .atMost(LONGEST_ATTACH)
                    .until(container::isRegisteredWithDestination);
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException(
                    "The JMS listener on '" + destinationOf(container) + "' has not attached after "
                            + LONGEST_ATTACH.toSeconds() + " seconds.\n"
                            + namespace.bus().history(),
                    e);
        }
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

    /** An error handler would hear of a failure only after the rollback, by when the test may have ended. */
    private record Reporting(TestNamespace namespace, String destination, Object listener)
            implements SessionAwareMessageListener<Message> {
        @Override
        @SuppressWarnings("unchecked") // The container makes the same cast.
        public void onMessage(Message message, Session session) throws JMSException {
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
            }
        }
    }
}
