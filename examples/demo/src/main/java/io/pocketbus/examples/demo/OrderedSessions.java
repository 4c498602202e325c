package io.pocketbus.examples.demo;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** The steps of two parcels arrive mixed. Sessions give each parcel to one worker, in order. */
final class OrderedSessions {
    private static final String QUEUE = "parcels";

    private final ServiceBusAdministrationClient admin;
    private final ServiceBusClient client;
    private final Narrator narrator;

    OrderedSessions(Pocketbus bus, Narrator narrator) {
        this.admin = bus.admin();
        this.client = bus.client();
        this.narrator = narrator;
    }

    void play() {
        narrator.scene("3. Sessions keep related messages together and in order");
        admin.createQueue(QUEUE, QueueOptions.builder().requiresSession(true).build());
        try (ServiceBusSender sender = client.getQueueSender(QUEUE)) {
            for (String step : List.of("pick", "pack", "ship")) {
                sender.sendMessage(ServiceBusMessage.builder()
                        .sessionId("parcel-1")
                        .body(step)
                        .build());
                sender.sendMessage(ServiceBusMessage.builder()
                        .sessionId("parcel-2")
                        .body(step)
                        .build());
                narrator.say("shop", "sends " + step + " for parcel-1, then for parcel-2");
            }
        }

        ReceiverOptions anySession =
                ReceiverOptions.builder().nextAvailableSession().build();
        try (ServiceBusReceiver first = client.getQueueReceiver(QUEUE, anySession);
                ServiceBusReceiver second = client.getQueueReceiver(QUEUE, anySession)) {
            work("worker A", first);
            work("worker B", second);
        }
    }

    private void work(String worker, ServiceBusReceiver receiver) {
        List<ServiceBusReceivedMessage> steps = receiver.receiveMessages(10, Duration.ZERO);
        String parcel = Objects.requireNonNull(receiver.session()).sessionId();
        narrator.say(
                worker,
                "holds " + parcel + " and gets "
                        + steps.stream()
                                .map(ServiceBusReceivedMessage::bodyAsString)
                                .toList());
        steps.forEach(receiver::completeMessage);
    }
}
