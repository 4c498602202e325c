package io.pocketbus.bench.features;

import io.pocketbus.AbstractProcessorOptions;
import io.pocketbus.ErrorContext;
import io.pocketbus.MessageContext;
import io.pocketbus.ProcessorHandler;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.bench.contender.Consumer;

/** Where messages are taken from and how, in a form that opens either a receiver or a processor. */
record Source(boolean subscription, ReceiverOptions options) {
    /** The name of the queue or the topic. */
    static final String ORDERS = "orders";

    static final String SUBSCRIPTION = "matching";
    static final int MESSAGES_IN_A_SESSION = 10;

    static final Source QUEUE = queue(ReceiverOptions.builder());
    static final Source MATCHING = new Source(true, QUEUE.options);

    static Source queue(ReceiverOptions.Builder options) {
        return new Source(false, options.maxWaitTime(Consumer.PATIENCE).build());
    }

    ServiceBusReceiver receiver(ServiceBusClient client) {
        return subscription
                ? client.getSubscriptionReceiver(ORDERS, SUBSCRIPTION, options)
                : client.getQueueReceiver(ORDERS, options);
    }

    ServiceBusProcessor processor(
            ServiceBusClient client,
            ProcessorHandler<MessageContext> onMessage,
            ProcessorHandler<ErrorContext> onError) {
        if (options.usesSession()) {
            var builder = configure(SessionProcessorOptions.builder(), onMessage, onError);
            return client.getQueueSessionProcessor(
                    ORDERS, builder.maxConcurrentSessions(1).build());
        }
        var builder = configure(ProcessorOptions.builder(), onMessage, onError);
        ServiceBusSubQueue subQueue = options.subQueue();
        if (subQueue != null) {
            builder.subQueue(subQueue);
        }
        return subscription
                ? client.getSubscriptionProcessor(ORDERS, SUBSCRIPTION, builder.build())
                : client.getQueueProcessor(ORDERS, builder.build());
    }

    private <B extends AbstractProcessorOptions.Builder<B>> B configure(
            B builder, ProcessorHandler<MessageContext> onMessage, ProcessorHandler<ErrorContext> onError) {
        return builder.onMessage(onMessage)
                .onError(onError)
                .autoCompleteMessages(false)
                .receiveMode(options.receiveMode())
                .prefetchCount(options.prefetchCount());
    }
}
