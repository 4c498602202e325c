package io.pocketbus.spring.redirect;

import com.azure.core.amqp.AmqpTransportType;
import com.azure.core.amqp.ProxyOptions;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.spring.cloud.core.customizer.AzureServiceClientBuilderCustomizer;
import io.pocketbus.test.sdk.SdkClients;
import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.ResolvableType;

/**
 * Has the last word on every {@link ServiceBusClientBuilder} that is a bean or that Spring Cloud Azure makes.
 *
 * <p>Properties could not do that. Spring prefers any credential to a connection string, a namespace cannot be unset,
 * and each producer, consumer, processor, binder and binding may have its own.
 */
final class SdkBuilders implements BeanPostProcessor {
    private static final List<Class<?>> CLIENT_BUILDERS = List.of(
            ServiceBusClientBuilder.ServiceBusSenderClientBuilder.class,
            ServiceBusClientBuilder.ServiceBusReceiverClientBuilder.class,
            ServiceBusClientBuilder.ServiceBusSessionReceiverClientBuilder.class,
            ServiceBusClientBuilder.ServiceBusProcessorClientBuilder.class,
            ServiceBusClientBuilder.ServiceBusSessionProcessorClientBuilder.class);

    /** The builder from which this thread is making a client's builder, which has no public way back to it. */
    private static final ThreadLocal<ServiceBusClientBuilder> IN_USE = new ThreadLocal<>();

    private final String connectionString;

    SdkBuilders(String connectionString) {
        this.connectionString = connectionString;
    }

    void registerCustomizersIn(DefaultListableBeanFactory beans) {
        register(beans, "Connection", ServiceBusClientBuilder.class, first());
        CLIENT_BUILDERS.forEach(type -> register(beans, type.getSimpleName(), type, last()));
    }

    /** Comes before the application's customizers and a client's own properties, so their retry options prevail. */
    static void shortenRetriesIn(DefaultListableBeanFactory beans) {
        AzureServiceClientBuilderCustomizer<ServiceBusClientBuilder> customizer = SdkClients::shortenRetries;
        register(beans, "Retries", ServiceBusClientBuilder.class, customizer);
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ServiceBusClientBuilder builder) {
            IN_USE.remove();
            redirect(builder);
        }
        return bean;
    }

    /** Returns the customizer for the builder of the connection. */
    AzureServiceClientBuilderCustomizer<ServiceBusClientBuilder> first() {
        return builder -> {
            IN_USE.set(builder);
            redirect(builder);
        };
    }

    /** Returns the customizer for a client's builder, by when Spring has set the namespace and transport once more. */
    <T> AzureServiceClientBuilderCustomizer<T> last() {
        return clientBuilder -> {
            ServiceBusClientBuilder builder = IN_USE.get();
            IN_USE.remove();
            if (builder != null) {
                redirect(builder);
            }
        };
    }

    /** A connection string replaces both the namespace and the credential. */
    private void redirect(ServiceBusClientBuilder builder) {
        builder.connectionString(connectionString)
                .customEndpointAddress(null)
                .transportType(AmqpTransportType.AMQP)
                .proxyOptions(ProxyOptions.SYSTEM_DEFAULTS);
    }

    private static void register(
            DefaultListableBeanFactory beans,
            String name,
            Class<?> builder,
            AzureServiceClientBuilderCustomizer<?> customizer) {
        RootBeanDefinition definition = new RootBeanDefinition(AzureServiceClientBuilderCustomizer.class);
        definition.setTargetType(
                ResolvableType.forClassWithGenerics(AzureServiceClientBuilderCustomizer.class, builder));
        definition.setInstanceSupplier(() -> customizer);
        beans.registerBeanDefinition("pocketbus" + name + "Customizer", definition);
    }
}
