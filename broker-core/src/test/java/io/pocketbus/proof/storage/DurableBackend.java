package io.pocketbus.proof.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.behaviour.Backend;
import io.pocketbus.behaviour.InProcessNamespace;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.Tier;
import io.pocketbus.core.store.Dump;
import io.pocketbus.core.store.LocalDisk;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.util.Files;

/** Runs the behaviour suite on a directory. Whatever a test leaves must come back when the directory is reopened. */
public final class DurableBackend implements Backend {
    /** Past the longest lock, since a restart would end the locks that a test has left. */
    private static final Duration LOCKS_RUN_OUT = Duration.ofMinutes(6);

    @Override
    public Namespace open(Tier tier, Dialect dialect) {
        return new Durable(Files.newTemporaryFolder(), tier, dialect);
    }

    private static final class Durable extends InProcessNamespace {
        private final File directory;

        Durable(File directory, Tier tier, Dialect dialect) {
            super(storingIn(directory), tier, dialect);
            this.directory = directory;
        }

        private static Pocketbus.Builder storingIn(File directory) {
            return StorageAccess.on(LocalDisk.take(directory.toPath()), StorageAccess.SMALL);
        }

        @Override
        public void close() {
            try {
                List<String> before;
                boolean expiryWasDue;
                try (bus) {
                    time.advance(LOCKS_RUN_OUT);
                    before = Dump.of(bus);
                    expiryWasDue = Dump.holdsExpiredMessages(bus, time.now());
                }
                try (Pocketbus reopened = build(storingIn(directory))) {
                    // Opening applies the expiry that would otherwise wait for a receive, which has a test of its own.
                    if (!expiryWasDue) {
                        assertThat(Dump.of(reopened))
                                .as("the reopened namespace")
                                .isEqualTo(before);
                    }
                }
            } finally {
                Stream.of(directory.listFiles()).forEach(File::delete);
                directory.delete();
            }
        }
    }
}
