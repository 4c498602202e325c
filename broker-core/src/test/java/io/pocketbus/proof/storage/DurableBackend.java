package io.pocketbus.proof.storage;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.behaviour.Backend;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.store.Dump;
import io.pocketbus.core.store.LocalDisk;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.util.Files;

/** Runs the behaviour suite on a directory. Whatever a test leaves must come back when the directory is reopened. */
public final class DurableBackend implements Backend {
    /** Past the longest lock, since a restart would end the locks that a test has left. */
    private static final Duration LOCKS_RUN_OUT = Duration.ofMinutes(6);

    @Override
    public Namespace open(Tier tier, Dialect dialect) {
        return new Durable(requireNonNullElse(tier, Tier.STANDARD), requireNonNullElse(dialect, Dialect.DOCUMENTED));
    }

    private static final class Durable implements Namespace {
        private final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
        private final File directory = Files.newTemporaryFolder();
        private final Tier tier;
        private final Dialect dialect;
        private final Pocketbus bus;

        Durable(Tier tier, Dialect dialect) {
            this.tier = tier;
            this.dialect = dialect;
            bus = build();
        }

        private Pocketbus build() {
            Path path = directory.toPath();
            return StorageAccess.on(LocalDisk.take(path), StorageAccess.SMALL)
                    .tier(tier)
                    .dialect(dialect)
                    .time(time)
                    .memoryBudget(16L << 30)
                    .build();
        }

        @Override
        public ServiceBusClient client(ClientOptions options) {
            return bus.client(options);
        }

        @Override
        public ServiceBusAdministrationClient admin() {
            return bus.admin();
        }

        @Override
        public Optional<VirtualTime> virtualTime() {
            return Optional.of(time);
        }

        @Override
        public Optional<Pocketbus> bus() {
            return Optional.of(bus);
        }

        @Override
        public boolean isRemote() {
            return false;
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
                try (Pocketbus reopened = build()) {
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
