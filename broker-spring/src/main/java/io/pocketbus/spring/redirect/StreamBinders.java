package io.pocketbus.spring.redirect;

import com.azure.spring.cloud.stream.binder.servicebus.implementation.ServiceBusMessageChannelBinder;
import com.azure.spring.messaging.servicebus.core.DefaultServiceBusNamespaceProcessorFactory;
import com.azure.spring.messaging.servicebus.core.DefaultServiceBusNamespaceProducerFactory;
import org.springframework.cloud.stream.binder.DefaultBinderFactory;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Redirects the clients of each Service Bus binder. A binder finds the customizer beans by itself only until the
 * application declares a factory customizer of its own.
 */
final class StreamBinders implements DefaultBinderFactory.Listener {
    private final SdkBuilders builders;

    StreamBinders(SdkBuilders builders) {
        this.builders = builders;
    }

    @Override
    public void afterBinderContextInitialized(String name, ConfigurableApplicationContext context) {
        context.getBeansOfType(ServiceBusMessageChannelBinder.class).values().forEach(this::redirect);
    }

    private void redirect(ServiceBusMessageChannelBinder binder) {
        binder.addProducerFactoryCustomizer(factory -> {
            if (factory instanceof DefaultServiceBusNamespaceProducerFactory producers) {
                producers.addServiceBusClientBuilderCustomizer(builders.first());
                producers.addBuilderCustomizer(builders.last());
            }
        });
        binder.addProcessorFactoryCustomizer(factory -> {
            if (factory instanceof DefaultServiceBusNamespaceProcessorFactory processors) {
                processors.addServiceBusClientBuilderCustomizer(builders.first());
                processors.addBuilderCustomizer(builders.last());
                processors.addSessionBuilderCustomizer(builders.last());
            }
        });
    }
}
