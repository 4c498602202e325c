package io.pocketbus.test;

import io.pocketbus.MessageContext;
import io.pocketbus.ProcessorHandler;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import java.time.Duration;

/** Short ways to make and take the messages of these tests. */
final class Messages {
    private Messages() {}

    /** Returns a builder whose id and body are both the text. */
    static ServiceBusMessage.Builder message(String text) {
        return ServiceBusMessage.builder().messageId(text).body(text);
    }

    static void send(ServiceBusSender sender, String... texts) {
        for (String text : texts) {
            sender.sendMessage(message(text).build());
        }
    }

    static ServiceBusReceivedMessage take(ServiceBusReceiver receiver) {
        return receiver.receiveMessages(1, Duration.ZERO).get(0);
    }

    /** Starts a processor whose errors the test does not look at. */
    static void process(ServiceBusClient client, String queue, ProcessorHandler<MessageContext> handler) {
        client.getQueueProcessor(
                        queue,
                        ProcessorOptions.builder()
                                .onMessage(handler)
                                .onError(error -> {})
                                .build())
                .start();
    }
}
