package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import java.util.List;

/** A destination with one mailbox. */
final class Queue extends Destination {
    final Mailbox mailbox;
    private QueueOptions options;

    Queue(Broker broker, String name, QueueOptions options) {
        super(broker, name, options);
        this.options = options;
        mailbox = new Mailbox(this, storage, partitions, options);
    }

    @Override
    QueueOptions options() {
        return options;
    }

    @Override
    boolean requiresSession() {
        return options.requiresSession();
    }

    @Override
    List<Mailbox> mailboxes() {
        return List.of(mailbox);
    }

    @Override
    void enqueue(StoredMessage stored) {
        mailbox.arrive(stored);
    }

    @Override
    boolean hasMemoryFor(List<ServiceBusMessage> messages, long weight) {
        return broker.memory.hasRoomFor(weight);
    }

    @Override
    boolean isBusy() {
        return mailbox.isBusy() || scheduled.size() > 0;
    }

    void update(QueueOptions changed) {
        options = changed;
        mailbox.update(changed);
        reconfigured();
    }

    @Override
    void delete() {
        markDeleted();
        broker.entities.remove(this);
        clearIntake(Mailbox.DELETED);
        mailbox.delete();
    }

    QueueProperties properties() {
        return new QueueProperties(name, options);
    }

    QueueRuntimeProperties runtimeProperties() {
        return new QueueRuntimeProperties(
                name,
                mailbox.totalCount() + scheduled.size(),
                mailbox.activeCount(),
                mailbox.deadLetters.size(),
                scheduled.size(),
                mailbox.transferCount(),
                mailbox.transferDeadLetters.size(),
                storage.bytes(),
                createdAt(),
                updatedAt(),
                accessedAt());
    }
}
