package io.pocketbus.spring.redirect;

import com.azure.messaging.servicebus.administration.ServiceBusAdministrationAsyncClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.test.sdk.SdkClients;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Replaces the SDK's administration clients, which no connection string can lead to a port other than 443. */
final class AdministrationClients implements BeanPostProcessor {
    private final AmqpEndpoint endpoint;

    AdministrationClients(AmqpEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ServiceBusAdministrationClient) {
            return builder().buildClient();
        } else if (bean instanceof ServiceBusAdministrationAsyncClient) {
            return builder().buildAsyncClient();
        }
        return bean instanceof ServiceBusAdministrationClientBuilder ? builder() : bean;
    }

    private ServiceBusAdministrationClientBuilder builder() {
        return SdkClients.administration(endpoint.connectionString(), endpoint.port());
    }
}
