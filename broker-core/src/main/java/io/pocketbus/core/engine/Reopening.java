package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.core.StorageException;
import io.pocketbus.core.entity.Restoring;
import io.pocketbus.core.entity.Saving;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Journal;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** Joins a new, empty namespace to its storage: rebuilds it from there, and then answers the journal's calls. */
final class Reopening implements Journal.Owner {
    private final Namespace namespace;

    Reopening(Namespace namespace) {
        this.namespace = namespace;
    }

    /** Takes the effects out of the queue. Nothing is written unless all of them fit. */
    void restore(Queue<Effect> effects, Journal journal, String directory) {
        namespace.operations().run(() -> {
            Restoring restoring = new Restoring(namespace.entities());
            try {
                for (Effect effect = effects.poll(); effect != null; effect = effects.poll()) {
                    restoring.apply(effect);
                }
            } catch (ServiceBusException | IllegalArgumentException refusal) {
                throw new StorageException(
                        "The namespace in " + directory + " cannot be opened with these settings. "
                                + refusal.getMessage(),
                        refusal);
            } catch (RuntimeException misfit) {
                throw new StorageException(
                        "The files in " + directory + " are damaged: their records do not fit together (" + misfit
                                + "). Restore the directory from a backup, or move it away to start empty.",
                        misfit);
            }
            restoring.finish(journal);
        });
    }

    @Override
    public void describe(Consumer<List<Effect>> receiver) {
        namespace.operations().runIfOpen(() -> receiver.accept(Saving.state(namespace.entities())));
    }

    @Override
    public void storageFailed(RuntimeException failure) {
        namespace
                .operations()
                .runIfOpen(
                        () -> namespace.entities().receivable().forEach(subQueues -> subQueues.failWaiting(failure)));
    }
}
