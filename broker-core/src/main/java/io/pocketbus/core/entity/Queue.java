package io.pocketbus.core.entity;

import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.core.delivery.SubQueues;

/** A destination that keeps its messages for receivers. */
public final class Queue extends Destination implements SubQueues.Owner {
    private final SubQueues subQueues;
    private QueueOptions options;

    Queue(Entities entities, String name, QueueOptions options) {
        super(entities, name, options);
        this.options = options;
        subQueues = new SubQueues(context(), this, entities.routes().forwarder(), usage(), partitions(), options);
    }

    @Override
    public SubQueues subQueues() {
        return subQueues;
    }

    @Override
    public QueueOptions options() {
        return options;
    }

    @Override
    public boolean requiresSession() {
        return subQueues.main().sessions() != null;
    }

    @Override
    public void update(EntityOptions changed) {
        options = (QueueOptions) changed;
        subQueues.update(options);
        reconfigured();
    }

    public QueueProperties properties() {
        return new QueueProperties(reportedName(), options);
    }

    /** Returns its counts and times. */
    public QueueRuntimeProperties runtimeProperties() {
        return new QueueRuntimeProperties(
                reportedName(),
                subQueues.totalCount() + scheduled().size(),
                subQueues.activeCount(),
                subQueues.deadLetters().size(),
                scheduled().size(),
                subQueues.transferCount(),
                subQueues.transferDeadLetters().size(),
                usage().bytes(),
                createdAt(),
                updatedAt(),
                accessedAt());
    }

    @Override
    boolean isBusy() {
        return subQueues.isBusy() || scheduled().size() > 0;
    }

    @Override
    void dismantle() {
        entities().remove(this);
        clearIntake(DELETED);
        dismantle(subQueues);
    }
}
