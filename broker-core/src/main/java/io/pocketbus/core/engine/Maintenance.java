package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.core.DrainResult;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.routing.Resubmission;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Operations on a namespace that Azure does not offer. */
public final class Maintenance {
    private final Namespace namespace;
    private final Operations operations;
    private final Entities entities;

    Maintenance(Namespace namespace) {
        this.namespace = namespace;
        operations = namespace.operations();
        entities = namespace.entities();
    }

    /** Forgets everything but the entities. Numbering goes on, so old lock tokens and peek cursors stay harmless. */
    public void reset() {
        String why = "the namespace was reset";
        operations.runDurably(() -> {
            List.copyOf(namespace.transactions()).forEach(transaction -> transaction.abort(why));
            for (Destination destination : entities.all()) {
                destination.clearIntake(why);
                destination.receivable().forEach(subQueues -> subQueues.clear(why));
            }
            namespace.context().events().reset();
        });
    }

    /** Removes the messages at the path, or in a topic's subscriptions, with the scheduled ones; returns how many. */
    public long purge(EntityPath path) {
        String why = "it was purged";
        return operations.callDurably(() -> {
            Entity entity = entities.entity(path);
            long count = 0;
            if (path.subQueue() == null && entity instanceof Destination destination) {
                count += destination.scheduled().clear(why);
            }
            for (SubQueues subQueues : entity.receivable()) {
                count += subQueues.store(path.subQueue()).purge(why);
            }
            return count;
        });
    }

    /** Waits while consumers have messages to work off, and returns what is left. */
    public DrainResult drain(Duration timeout) {
        return new Draining(namespace, timeout).run();
    }

    /** Returns the heap that the namespace is reckoned to hold. */
    public long memoryUsed() {
        return operations.call(namespace.context().memory()::used);
    }

    /** Tells whether the namespace is far past its budget, and leaves less than a third of the JVM's heap. */
    public boolean leavesTooLittleHeap() {
        MemoryBudget.Account memory = namespace.context().memory();
        return operations.call(() ->
                memory.isAtCeiling() && memory.used() > Runtime.getRuntime().maxMemory() / 3 * 2);
    }

    /** Makes a {@link Resubmission} of the chosen dead letters, in one operation, and returns how many moved. */
    public long resubmitDeadLetters(
            EntityPath path, Predicate<HeldMessage> chosen, UnaryOperator<ServiceBusMessage> edit) {
        EntityPath source = path.subQueue() == null ? path.withSubQueue(ServiceBusSubQueue.DEAD_LETTER) : path;
        List<Candidate> candidates = operations.call(() -> {
            MessageStore store = entities.store(source);
            return store.messages().toList().stream()
                    .map(dead -> new Candidate(dead, store.view(dead)))
                    .toList();
        });
        // The two functions are the user's code, so they run outside the lock, and before anything has moved.
        List<Resubmission.Edited> edited = new ArrayList<>();
        for (Candidate candidate : candidates) {
            if (chosen.test(candidate.seen())) {
                ServiceBusMessage message = edit.apply(candidate.seen().message());
                edited.add(new Resubmission.Edited(
                        candidate.stored(), Objects.requireNonNull(message, "The edit returned null.")));
            }
        }
        return operations.callDurably(() -> new Resubmission(namespace.router(), source).run(edited));
    }

    private record Candidate(StoredMessage stored, HeldMessage seen) {}
}
