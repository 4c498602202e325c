package io.pocketbus.proof.concurrency;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Sixteen threads on a namespace: four send, eleven receive, and one gets in their way. */
final class Soak {
    static final Duration LONGEST_TIME_TO_LIVE = Duration.ofMillis(20);

    private static final int SENDERS = 4;
    private static final int CONSUMERS = 11;
    private static final int SESSIONS_OF_A_SENDER = 4;
    private static final int LARGEST_BACKLOG = 4000;
    private static final List<Source> SOURCES = List.of(Source.values());

    private final Audit audit = new Audit(EnumSet.range(Incident.COMPLETED, Incident.HANDLED_BY_PROCESSOR));
    private final Findings findings = audit.findings();
    private final AtomicReferenceArray<ServiceBusReceiver> receivers = new AtomicReferenceArray<>(CONSUMERS);

    /** Goes on until at least so many messages have been sent in all, sees each to its end, and returns a summary. */
    String finish(Pocketbus bus, ServiceBusClient client, int messages) throws InterruptedException {
        try (ListenerRegistration listener = audit.follow(bus)) {

            crewOf(bus, client).runUntil(() -> audit.hasSeenEnough(messages), audit::departures);
            audit.drain(bus);
            return audit.close(bus);
        }
    }

    /** Goes on until so many messages have been sent in all, and leaves a backlog of which some is locked. */
    void leaveUnfinished(Pocketbus bus, ServiceBusClient client, int messages) throws InterruptedException {
        try (ListenerRegistration listener = audit.follow(bus)) {
            crewOf(bus, client).runUntil(() -> audit.messages() >= messages, audit::departures);
            for (int i = 0; i < 10; i++) {
                sendSome(client, "last sender");
            }
            client.getQueueReceiver(Source.QUEUE.path()).receiveMessages(5, Duration.ZERO);
            audit.events().catchUp(bus);
        }
    }

    private Crew crewOf(Pocketbus bus, ServiceBusClient client) {
        Crew crew = new Crew(findings);
        for (int i = 0; i < SENDERS; i++) {
            String name = "sender-" + i;
            crew.repeat("sender", () -> sendOrPause(client, name));
        }
        for (int i = 0; i < CONSUMERS; i++) {
            int consumer = i;
            crew.repeat("consumer", () -> workShift(client, consumer));
        }
        crew.repeat("disturber", () -> disturb(bus, crew));
        return crew;
    }

    private void sendOrPause(ServiceBusClient client, String name) {
        if (audit.backlog() < LARGEST_BACKLOG) {
            sendSome(client, name);
        } else {
            Chance.pause(0, 2);
        }
    }

    /** A session has one sender, so the order of its messages' numbers is the order in which they were sent. */
    private void sendSome(ServiceBusClient client, String name) {
        Source target = Chance.oneOf(Source.TARGETS);
        int count = Chance.between(1, 20);
        int first = audit.reserve(count);
        try (ServiceBusSender sender = target.isSubscription
                ? client.getTopicSender(Source.TOPIC)
                : client.getQueueSender(target.entityName)) {
            for (int number = first; number < first + count; number++) {
                audit.sending(target, number, 1);
                sender.sendMessage(message(number, name + "/" + Chance.between(1, SESSIONS_OF_A_SENDER)));
                audit.acknowledged(target, number, 1);
            }
        } catch (ServiceBusException e) {
            // A send that is interrupted while it waits for the disk is in doubt.
            if (!(e.getCause() instanceof InterruptedException)) {
                throw e;
            }
        }
    }

    private static ServiceBusMessage message(int number, String session) {
        ServiceBusMessage.Builder message =
                ServiceBusMessage.builder().subject(Integer.toString(number)).sessionId(session);
        if (Chance.oneIn(500)) {
            message.timeToLive(Chance.millis(1, (int) LONGEST_TIME_TO_LIVE.toMillis()));
        }
        return message.build();
    }

    private void workShift(ServiceBusClient client, int consumer) {
        Source source = Chance.oneOf(SOURCES);
        Handling handling = new Handling(source, Chance.oneIn(8), audit.ledger(source));
        if (Chance.oneIn(10)) {
            new ProcessorShift(handling, findings).run(client);
        } else {
            new ReceiverShift(handling, findings).run(client, receiver -> receivers.set(consumer, receiver));
        }
    }

    private void disturb(Pocketbus bus, Crew crew) {
        Chance.pause(0, 1);
        crew.interruptOneOf(SENDERS + CONSUMERS);
        ServiceBusReceiver receiver = receivers.get(Chance.between(0, CONSUMERS - 1));
        if (receiver != null && Chance.oneIn(2)) {
            receiver.close();
        }
        if (Chance.oneIn(50)) {
            Chance.oneOf(SOURCES).update(bus.admin(), Chance.millis(10, 60), Chance.between(2, 5));
        }
    }
}
