package io.pocketbus.spring.listeners;

import com.azure.messaging.servicebus.ServiceBusReceivedMessageContext;
import com.azure.spring.messaging.servicebus.support.ServiceBusMessageHeaders;
import io.pocketbus.test.TestNamespace;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessagingException;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.InterceptableChannel;

/** Reports what a Stream function or an Integration flow throws, which goes to an error channel and not to the SDK. */
final class ChannelFailures implements BeanPostProcessor, ChannelInterceptor {
    private final TestNamespace namespace;

    ChannelFailures(TestNamespace namespace) {
        this.namespace = namespace;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof InterceptableChannel channel) {
            channel.addInterceptor(this);
        }
        return bean;
    }

    @Override
    public void afterSendCompletion(
            Message<?> message, MessageChannel channel, boolean sent, @Nullable Exception failure) {
        if (failure != null
                && message.getHeaders().get(ServiceBusMessageHeaders.RECEIVED_MESSAGE_CONTEXT)
                        instanceof ServiceBusReceivedMessageContext received) {
            Throwable thrown = failure;
            while (thrown instanceof MessagingException && thrown.getCause() != null) {
                thrown = thrown.getCause();
            }
            namespace.handlerFailed(
                    received.getEntityPath(), received.getMessage().getMessageId(), thrown);
        }
    }
}
