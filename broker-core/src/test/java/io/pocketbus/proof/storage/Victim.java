package io.pocketbus.proof.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.StorageException;
import io.pocketbus.core.store.LocalDisk;
import io.pocketbus.core.store.Tuning;
import java.nio.file.Path;
import java.util.List;

/** Works as hard as it can until it is killed, and prints each thing that has been acknowledged. */
final class Victim {
    private Victim() {}

    public static void main(String[] arguments) {
        Path directory = Path.of(arguments[0]);
        if (arguments[1].equals("open")) {
            try {
                Pocketbus.builder().storage(directory).build().close();
            } catch (StorageException e) {
                say(e.getMessage());
            }
            return;
        }
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, failure) -> Runtime.getRuntime().halt(1));
        // So small that many kills come in the middle of a snapshot.
        Pocketbus bus =
                StorageAccess.on(LocalDisk.take(directory), new Tuning(4096, 0)).build();
        bus.admin().createQueueIfAbsent("inbox");
        bus.admin().createQueueIfAbsent("archive");
        bus.admin().createTopicIfAbsent("done");
        bus.admin().createSubscriptionIfAbsent("done", "ledger");
        bus.admin()
                .createSubscriptionIfAbsent(
                        "done",
                        "keep",
                        SubscriptionOptions.builder().forwardTo("archive").build());
        for (String thread : List.of("x", "y")) {
            new Thread(() -> produce(bus.client(), arguments[2] + thread)).start();
            new Thread(() -> move(bus.client(ClientOptions.builder()
                            .crossEntityTransactions(true)
                            .build())))
                    .start();
        }
        ServiceBusReceiver ledger = bus.client().getSubscriptionReceiver("done", "ledger");
        for (var copy : ledger) {
            ledger.completeMessage(copy);
            say("removed " + copy.messageId());
        }
    }

    private static void produce(ServiceBusClient client, String prefix) {
        ServiceBusSender inbox = client.getQueueSender("inbox");
        for (int i = 0; i < 100_000; i++) {
            List<String> ids = List.of(prefix + i + "a", prefix + i + "b");
            inbox.sendMessages(ids.stream()
                    .map(id ->
                            ServiceBusMessage.builder().messageId(id).body(id).build())
                    .toList());
            ids.forEach(id -> say("sent " + id));
        }
    }

    private static void move(ServiceBusClient client) {
        ServiceBusReceiver inbox = client.getQueueReceiver("inbox");
        ServiceBusSender done = client.getTopicSender("done");
        for (var order : inbox) {
            try (ServiceBusTransaction transaction = client.beginTransaction()) {
                inbox.completeMessage(order, transaction);
                done.sendMessage(
                        ServiceBusMessage.builder().messageId(order.messageId()).build(), transaction);
                transaction.commit();
            }
        }
    }

    /** One write to a pipe is whole or absent, so no kill leaves half a line. */
    private static void say(String line) {
        System.out.writeBytes((line + "\n").getBytes(UTF_8));
        System.out.flush();
    }
}
