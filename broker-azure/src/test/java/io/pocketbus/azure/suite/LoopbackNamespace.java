package io.pocketbus.azure.suite;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.behaviour.Backend;
import io.pocketbus.behaviour.InProcessNamespace;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.util.Optional;

/** A fresh engine on virtual time, reached through broker-azure, the SDK and an AMQP endpoint that demands a key. */
final class LoopbackNamespace implements Backend.Namespace {
    private final InProcessNamespace engine;
    private final String connectionString;
    private final ServiceBusAdministrationClient admin;

    LoopbackNamespace(Tier tier, Dialect dialect) {
        engine = new InProcessNamespace(tier, dialect);
        connectionString = AmqpEndpoint.builder(engine.bus().orElseThrow())
                .key("suite", "c3VpdGUta2V5")
                .start()
                .connectionString();
        admin = ServiceBusAdministrationClient.fromConnectionString(connectionString);
    }

    @Override
    public ServiceBusClient client(ClientOptions options) {
        return ServiceBusClient.fromConnectionString(connectionString, options);
    }

    @Override
    public ServiceBusAdministrationClient admin() {
        return admin;
    }

    @Override
    public Optional<VirtualTime> virtualTime() {
        return engine.virtualTime();
    }

    @Override
    public Optional<Pocketbus> bus() {
        return engine.bus();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public Duration silence() {
        return Duration.ofMillis(300);
    }

    /** The endpoint closes with its engine. */
    @Override
    public void close() {
        admin.close();
        engine.close();
    }
}
