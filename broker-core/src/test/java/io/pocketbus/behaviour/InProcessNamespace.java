package io.pocketbus.behaviour;

import static java.util.Objects.requireNonNullElse;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.time.Instant;
import java.util.Optional;

/** A fresh Pocketbus on virtual time: the suite's default, and the broker behind a back end that tests the wire. */
public class InProcessNamespace implements Backend.Namespace {
    protected final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    protected final Pocketbus bus;

    private final Tier tier;
    private final Dialect dialect;

    /** Takes the arguments of {@link Backend#open}. */
    public InProcessNamespace(Tier tier, Dialect dialect) {
        this(Pocketbus.builder(), tier, dialect);
    }

    protected InProcessNamespace(Pocketbus.Builder builder, Tier tier, Dialect dialect) {
        this.tier = requireNonNullElse(tier, Tier.STANDARD);
        this.dialect = requireNonNullElse(dialect, Dialect.DOCUMENTED);
        bus = build(builder);
    }

    /** Builds a namespace with this one's settings and time. */
    protected final Pocketbus build(Pocketbus.Builder builder) {
        return builder.tier(tier)
                .dialect(dialect)
                .time(time)
                // Room to fill a queue to its own quota, with one message whose copies share a body.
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
        bus.close();
    }
}
