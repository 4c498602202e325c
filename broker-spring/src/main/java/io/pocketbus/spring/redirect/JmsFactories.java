package io.pocketbus.spring.redirect;

import com.azure.servicebus.jms.ServiceBusJmsConnectionFactory;
import java.util.regex.Pattern;
import org.apache.qpid.jms.JmsConnectionExtensions;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.jspecify.annotations.Nullable;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jms.connection.DelegatingConnectionFactory;
import org.springframework.jms.connection.SingleConnectionFactory;
import org.springframework.jms.support.JmsAccessor;
import org.springframework.util.ClassUtils;

/** Redirects the JMS starter's connection factory, and those for Service Bus that the application declares as beans. */
final class JmsFactories implements BeanPostProcessor {
    private static final boolean HAS_POOL = ClassUtils.isPresent(
            "org.messaginghub.pooled.jms.JmsPoolConnectionFactory", JmsFactories.class.getClassLoader());

    /** One host of a URI such as {@code failover:(amqps://first?options,amqps://second)?options}. */
    private static final Pattern HOST = Pattern.compile("amqp(s|wss?)?://[^?,)]*");

    private final int port;

    JmsFactories(int port) {
        this.port = port;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        redirectWithin(bean);
        return bean;
    }

    private void redirectWithin(@Nullable Object bean) {
        if (bean instanceof ServiceBusJmsConnectionFactory factory) {
            // Microsoft's factory drops a connection string's port and insists on TLS, and has no setter for either.
            if (new DirectFieldAccessor(factory).getPropertyValue("factory") instanceof JmsConnectionFactory inner) {
                redirect(inner);
            }
        } else if (bean instanceof JmsConnectionFactory qpid
                && qpid.getRemoteURI().contains(".servicebus.")) {
            redirect(qpid);
        } else if (bean instanceof SingleConnectionFactory caching) {
            redirectWithin(caching.getTargetConnectionFactory());
        } else if (bean instanceof DelegatingConnectionFactory delegating) {
            redirectWithin(delegating.getTargetConnectionFactory());
        } else if (bean instanceof JmsAccessor templateOrContainer) {
            redirectWithin(templateOrContainer.getConnectionFactory());
        } else if (HAS_POOL && bean instanceof JmsPoolConnectionFactory pool) {
            redirectWithin(pool.getConnectionFactory());
        }
    }

    private void redirect(JmsConnectionFactory factory) {
        factory.setRemoteURI(HOST.matcher(factory.getRemoteURI()).replaceAll("amqp://localhost:" + port));
        factory.setExtension(JmsConnectionExtensions.USERNAME_OVERRIDE.toString(), null);
        factory.setExtension(JmsConnectionExtensions.PASSWORD_OVERRIDE.toString(), null);
        factory.setExtension(JmsConnectionExtensions.PROXY_HANDLER_SUPPLIER.toString(), null);
        factory.setUsername("RootManageSharedAccessKey");
        factory.setPassword("SAS_KEY_VALUE");
        // Qpid would compare a message's expiry with the real clock, which the namespace does not follow.
        factory.setLocalMessageExpiry(false);
    }
}
