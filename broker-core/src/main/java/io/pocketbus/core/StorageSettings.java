package io.pocketbus.core;

import io.pocketbus.core.engine.Broker;
import io.pocketbus.core.journal.Journal;
import io.pocketbus.core.store.Disk;
import io.pocketbus.core.store.Store;
import io.pocketbus.core.store.Tuning;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a namespace is kept. This is the one place where the engine and the store meet. */
record StorageSettings(Supplier<Disk> disk, Tuning tuning) {
    /** Fills an empty namespace from the disk, and keeps it there from now on. If that fails, the namespace is closed. */
    void attach(Broker broker, String name) {
        Disk taken = disk.get();
        try {
            attach(broker, name, Store.open(taken, tuning), taken.pathOf(""));
        } catch (OutOfMemoryError e) {
            throw tooLarge(taken.pathOf(""), e);
        }
    }

    private static void attach(Broker broker, String name, Store store, String directory) {
        try {
            Journal.Owner owner = broker.restore(store.recovered(), store, directory);
            if (broker.maintenance().leavesTooLittleHeap()) {
                throw tooLarge(directory, null);
            }
            store.start(owner, broker.scheduler(), name);
            store.awaitDurable();
        } catch (RuntimeException | OutOfMemoryError e) {
            store.recovered().clear();
            broker.close();
            store.close();
            throw e;
        }
    }

    private static StorageException tooLarge(String directory, @Nullable Throwable cause) {
        return new StorageException(
                "The backlog in " + directory + " does not fit this JVM's heap of "
                        + (Runtime.getRuntime().maxMemory() >> 20)
                        + " MB, where every message is also kept. None was lost. Start"
                        + " with a larger -Xmx.",
                cause);
    }
}
