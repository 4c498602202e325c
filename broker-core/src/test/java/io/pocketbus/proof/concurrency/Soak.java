package io.pocketbus.proof.concurrency;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** One run of 16 threads on a namespace: four send, eleven receive, and one gets in their way. */
final class Soak {
    private static final int SENDERS = 4;
    private static final int CONSUMERS = 11;
    private static final int SESSIONS_OF_A_SENDER = 4;
    private static final int LARGEST_BACKLOG = 4000;
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final List<Source> SOURCES = List.of(Source.values());

    private final Pocketbus bus;
    private final ServiceBusClient client;
    private final Findings findings = new Findings();
    private final Map<Source, Ledger> ledgers = new EnumMap<>(Source.class);
    private final EventAudit audit;
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReferenceArray<ServiceBusReceiver> receivers = new AtomicReferenceArray<>(CONSUMERS);
    private final AtomicInteger messagesSent = new AtomicInteger();
    private final AtomicLong copiesSent = new AtomicLong();
    private final int messages;
    private volatile boolean over;

    private Soak(Pocketbus bus, ServiceBusClient client, int messages) {
        this.bus = bus;
        this.client = client;
        this.messages = messages;
        SOURCES.forEach(source -> ledgers.put(source, new Ledger(source, findings)));
        audit = new EventAudit(ledgers, findings);
    }

    /** Sends at least so many messages, sees each to its end, and returns a summary. */
    static String run(Pocketbus bus, ServiceBusClient client, int messages) throws InterruptedException {
        return new Soak(bus, client, messages).run();
    }

    private String run() throws InterruptedException {
        for (int i = 0; i < SENDERS; i++) {
            String name = "sender-" + i;
            addThread(name, () -> sendAll(name));
        }
        for (int i = 0; i < CONSUMERS; i++) {
            int consumer = i;
            addThread("consumer-" + i, () -> repeat(() -> workShift(consumer)));
        }
        addThread("disturber", () -> repeat(this::disturb));
        ListenerRegistration listener = bus.addListener(audit);
        try {
            threads.forEach(Thread::start);
            awaitEndOrStandstill();
        } finally {
            stopThreads();
            listener.close();
        }
        ledgers.values().forEach(Ledger::close);
        if (!isDrained()) {
            findings.fault("The events leave " + backlog() + " messages unaccounted for.");
        }
        findings.requireNoFault();
        return messagesSent + " messages, " + copiesSent + " with the topic's copies: " + findings;
    }

    private void awaitEndOrStandstill() throws InterruptedException {
        long departures = -1;
        long giveUpAt = 0;
        while (!isDrained() && !findings.hasFault()) {
            if (departures != audit.departures()) {
                departures = audit.departures();
                giveUpAt = System.nanoTime() + PATIENCE.toNanos();
            } else if (System.nanoTime() > giveUpAt) {
                return;
            }
            Thread.sleep(20);
        }
    }

    private boolean isDrained() {
        return threads.subList(0, SENDERS).stream().noneMatch(Thread::isAlive)
                && ledgers.values().stream().allMatch(ledger -> ledger.open() == 0)
                && backlog() == 0;
    }

    private long backlog() {
        return copiesSent.get() - audit.departures();
    }

    private void stopThreads() throws InterruptedException {
        over = true;
        for (Thread thread : threads) {
            thread.join(PATIENCE.toMillis());
            if (thread.isAlive()) {
                AssertionError hang = new AssertionError(thread.getName() + " hangs.");
                hang.setStackTrace(thread.getStackTrace());
                findings.fault(hang);
            }
        }
    }

    private void addThread(String name, Runnable work) {
        Thread thread = new Thread(work, "soak-" + name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, failure) -> findings.fault(failure));
        threads.add(thread);
    }

    private void repeat(Runnable step) {
        while (!over) {
            step.run();
            Thread.interrupted();
        }
    }

    private void sendAll(String name) {
        while (!over && (messagesSent.get() < messages || !findings.metEveryIncident())) {
            if (backlog() < LARGEST_BACKLOG) {
                sendSome(name);
            } else {
                Chance.pause(0, 2);
            }
            Thread.interrupted();
        }
    }

    /** A session has one sender, so the order of its messages' numbers is the order in which they were sent. */
    private void sendSome(String name) {
        Source target = Chance.oneOf(List.of(Source.QUEUE, Source.SESSION_QUEUE, Source.SUBSCRIPTION));
        int count = Chance.between(1, 20);
        int first = messagesSent.getAndAdd(count);
        List<ServiceBusMessage> batch = new ArrayList<>();
        for (int number = first; number < first + count; number++) {
            batch.add(message(number, name + "/" + Chance.between(1, SESSIONS_OF_A_SENDER)));
        }
        for (Source source : target.isSubscription ? List.of(target, Source.SESSION_SUBSCRIPTION) : List.of(target)) {
            ledgers.get(source).sending(first, count);
            copiesSent.addAndGet(count);
        }
        try (ServiceBusSender sender = target.isSubscription
                ? client.getTopicSender(Source.TOPIC)
                : client.getQueueSender(target.entityName)) {
            batch.forEach(sender::sendMessage);
        }
    }

    private static ServiceBusMessage message(int number, String session) {
        ServiceBusMessage.Builder message =
                ServiceBusMessage.builder().messageId(Integer.toString(number)).sessionId(session);
        if (Chance.oneIn(500)) {
            message.timeToLive(Chance.millis(1, 20));
        }
        return message.build();
    }

    private void workShift(int consumer) {
        Source source = Chance.oneOf(SOURCES);
        Handling handling = new Handling(source, Chance.oneIn(8), ledgers.get(source));
        if (Chance.oneIn(10)) {
            new ProcessorShift(handling, findings).run(client);
        } else {
            new ReceiverShift(handling, findings).run(client, receiver -> receivers.set(consumer, receiver));
        }
    }

    private void disturb() {
        Chance.pause(0, 1);
        threads.get(Chance.between(0, SENDERS + CONSUMERS - 1)).interrupt();
        ServiceBusReceiver receiver = receivers.get(Chance.between(0, CONSUMERS - 1));
        if (receiver != null && Chance.oneIn(2)) {
            receiver.close();
        }
        if (Chance.oneIn(50)) {
            Chance.oneOf(SOURCES).update(bus.admin(), Chance.millis(10, 60), Chance.between(2, 5));
        }
    }
}
