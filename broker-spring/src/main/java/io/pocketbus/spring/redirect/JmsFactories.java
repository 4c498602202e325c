package io.pocketbus.spring.redirect;

import com.azure.servicebus.jms.ServiceBusJmsConnectionFactory;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.sdk.JmsClients;
import java.util.regex.Pattern;
import org.apache.qpid.jms.JmsConnectionExtensions;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.jspecify.annotations.Nullable;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jms.config.AbstractJmsListenerContainerFactory;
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

    /** A connection that the namespace refuses would otherwise be tried for ever, and its test would hang. */
    private static final String GIVE_UP = "failover.startupMaxReconnectAttempts=1";

    private final int port;
    private final JmsClients clients;

    JmsFactories(Pocketbus bus, int port) {
        clients = new JmsClients(bus);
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
        } else if (bean instanceof AbstractJmsListenerContainerFactory<?> containers) {
            // From version 7, the starter gives its listeners a connection factory of their own, which is no bean.
            redirectWithin(new DirectFieldAccessor(containers).getPropertyValue("connectionFactory"));
        } else if (HAS_POOL && bean instanceof JmsPoolConnectionFactory pool) {
            redirectWithin(pool.getConnectionFactory());
        }
    }

    private void redirect(JmsConnectionFactory factory) {
        String uri = HOST.matcher(factory.getRemoteURI()).replaceAll("amqp://localhost:" + port);
        if (uri.startsWith("failover:(") && !uri.contains(GIVE_UP)) {
            uri += (uri.endsWith(")") ? "?" : "&") + GIVE_UP;
        }
        factory.setRemoteURI(uri);
        factory.setExtension(JmsConnectionExtensions.USERNAME_OVERRIDE.toString(), null);
        factory.setExtension(JmsConnectionExtensions.PASSWORD_OVERRIDE.toString(), null);
        factory.setExtension(JmsConnectionExtensions.PROXY_HANDLER_SUPPLIER.toString(), null);
        factory.setUsername("RootManageSharedAccessKey");
        factory.setPassword("SAS_KEY_VALUE");
        clients.follow(factory);
    }
}
