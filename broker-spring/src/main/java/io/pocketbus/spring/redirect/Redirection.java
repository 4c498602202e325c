package io.pocketbus.spring.redirect;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.spring.guard.MessagingGuard;
import io.pocketbus.test.TestNamespace;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;

/**
 * Points a context at a namespace, before any configuration class is read. As a bean it serves the application's
 * context and, through {@code META-INF/shared.beans}, the context of each Stream binder that does not inherit from it.
 */
public final class Redirection implements BeanDefinitionRegistryPostProcessor, PriorityOrdered {
    /** The property in which an application on the JMS starter names its tier. */
    public static final String JMS_TIER = "spring.jms.servicebus.pricing-tier";

    private final TestNamespace namespace;
    private final AmqpEndpoint endpoint;
    private final ConnectionStrings connectionStrings;

    /** Redirects to the namespace, whose endpoint it starts. */
    public Redirection(TestNamespace namespace) {
        this.namespace = namespace;
        endpoint = namespace.provide(AmqpEndpoint.class);
        connectionStrings = new ConnectionStrings(
                endpoint.connectionString(), namespace.bus().tier());
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        DefaultListableBeanFactory beans = (DefaultListableBeanFactory) registry;
        replaceConnectionStrings(beans);
        if (has("com.azure.messaging.servicebus.ServiceBusClientBuilder")) {
            MessagingGuard.requireInPlace();
            redirectSdk(beans);
        }
        if (has("com.azure.spring.cloud.resourcemanager.implementation.provisioning.ServiceBusProvisioner")) {
            beans.addBeanPostProcessor(new Provisioning(namespace.bus().admin()));
        }
        if (has("com.azure.servicebus.jms.ServiceBusJmsConnectionFactory")
                && has("org.springframework.jms.core.JmsTemplate")) {
            beans.addBeanPostProcessor(new JmsFactories(namespace.bus(), endpoint.port()));
        }
    }

    /** By now the files that configuration classes name in {@code @PropertySource} have been read too. */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        replaceConnectionStrings(beans);
    }

    private void redirectSdk(DefaultListableBeanFactory beans) {
        SdkBuilders builders = new SdkBuilders(endpoint.connectionString());
        beans.addBeanPostProcessor(builders);
        beans.addBeanPostProcessor(new AdministrationClients(endpoint));
        if (has("com.azure.spring.cloud.core.customizer.AzureServiceClientBuilderCustomizer")) {
            builders.registerCustomizersIn(beans);
            // An application that has chosen how often to retry must be tested with its choice.
            if (!isSet("spring.cloud.azure.retry", beans) && !isSet("spring.cloud.azure.servicebus.retry", beans)) {
                SdkBuilders.shortenRetriesIn(beans);
            }
        }
        if (has("com.azure.spring.cloud.stream.binder.servicebus.implementation.ServiceBusMessageChannelBinder")) {
            beans.registerSingleton("pocketbusStreamBinders", new StreamBinders(builders));
        }
    }

    private void replaceConnectionStrings(ConfigurableListableBeanFactory beans) {
        connectionStrings.replaceIn(environmentOf(beans));
    }

    private static boolean isSet(String prefix, ConfigurableListableBeanFactory beans) {
        return Binder.get(environmentOf(beans))
                .bind(prefix, Bindable.mapOf(String.class, Object.class))
                .isBound();
    }

    private static ConfigurableEnvironment environmentOf(ConfigurableListableBeanFactory beans) {
        return beans.getBean("environment", ConfigurableEnvironment.class);
    }

    private static boolean has(String className) {
        return ClassUtils.isPresent(className, Redirection.class.getClassLoader());
    }
}
