package io.pocketbus.spring.redirect;

import com.azure.spring.cloud.resourcemanager.implementation.provisioning.ServiceBusProvisioner;
import com.azure.spring.cloud.resourcemanager.implementation.provisioning.properties.ServiceBusEntityProperties;
import com.azure.spring.cloud.resourcemanager.implementation.provisioning.properties.ServiceBusQueueProperties;
import com.azure.spring.cloud.resourcemanager.implementation.provisioning.properties.ServiceBusTopicProperties;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.TopicOptions;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Creates in Pocketbus the entities that a Stream binder would create through Azure Resource Manager. */
final class Provisioning implements ServiceBusProvisioner, BeanPostProcessor {
    private final ServiceBusAdministrationClient admin;

    Provisioning(ServiceBusAdministrationClient admin) {
        this.admin = admin;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof ServiceBusProvisioner ? this : bean;
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still demands it.
    public void provisionQueue(String namespace, String queue) {
        provisionQueue(namespace, queue, new ServiceBusQueueProperties());
    }

    @Override
    public void provisionQueue(String namespace, String queue, ServiceBusQueueProperties properties) {
        QueueOptions.Builder options = QueueOptions.builder();
        copy(properties, options);
        admin.createQueueIfAbsent(queue, options.build());
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still demands it.
    public void provisionTopic(String namespace, String topic) {
        provisionTopic(namespace, topic, new ServiceBusTopicProperties());
    }

    @Override
    public void provisionTopic(String namespace, String topic, ServiceBusTopicProperties properties) {
        TopicOptions.Builder options = TopicOptions.builder();
        copy(properties, options);
        admin.createTopicIfAbsent(topic, options.build());
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still demands it.
    public void provisionSubscription(String namespace, String topic, String subscription) {
        provisionSubscription(namespace, topic, subscription, new ServiceBusTopicProperties());
    }

    @Override
    public void provisionSubscription(
            String namespace, String topic, String subscription, ServiceBusTopicProperties properties) {
        provisionTopic(namespace, topic, properties);
        admin.createSubscriptionIfAbsent(topic, subscription);
    }

    private static void copy(ServiceBusEntityProperties properties, SendableOptions.Builder<?> options) {
        if (properties.getDefaultMessageTimeToLive() != null) {
            options.defaultMessageTimeToLive(properties.getDefaultMessageTimeToLive());
        }
        if (properties.getMaxSizeInMegabytes() != null) {
            options.maxSizeInMegabytes(properties.getMaxSizeInMegabytes());
        }
    }
}
