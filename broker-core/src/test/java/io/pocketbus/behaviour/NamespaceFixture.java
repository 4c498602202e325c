package io.pocketbus.behaviour;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.proof.storage.DurableBackend;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.AfterEach;

/** The part of {@link Behaviour} that opens a namespace on first use and tidies up after the test. */
public abstract class NamespaceFixture {
    private static final Backend BACKEND = ServiceLoader.load(Backend.class)
            .findFirst()
            .orElse(Boolean.getBoolean("behaviour.storage") ? new DurableBackend() : InProcessNamespace::new);

    private final List<ServiceBusClient> clients = new ArrayList<>();
    private Tier tier;
    private Dialect dialect;
    private Backend.Namespace namespace;
    private ServiceBusClient client;

    NamespaceFixture() {}

    /** Asks for a tier; without this, a test must pass on Standard and Premium. Call it first. */
    protected final void needs(Tier value) {
        checkNotOpen();
        tier = value;
    }

    /** Asks for a dialect; without this, a test must pass in both. Call it first. */
    protected final void needs(Dialect value) {
        checkNotOpen();
        dialect = value;
    }

    /** Skips the test if calls cross a network. */
    protected final void needsInProcess(String reason) {
        assumeFalse(namespace().isRemote(), reason);
    }

    /** Returns the broker, or skips the test if it is not in this JVM. */
    protected final Pocketbus bus() {
        return namespace().bus().orElseGet(() -> abort("needs the Pocketbus object"));
    }

    /** Returns the name to give a queue or topic. Subscriptions and rules need no such care. */
    protected final String name(String base) {
        return namespace().prefix() + base;
    }

    protected final ServiceBusAdministrationClient admin() {
        return namespace().admin();
    }

    /** Returns the test's usual client. */
    protected final ServiceBusClient client() {
        if (client == null) {
            client = newClient();
        }
        return client;
    }

    protected final ServiceBusClient newClient() {
        return newClient(ClientOptions.builder().build());
    }

    protected final ServiceBusClient newClient(ClientOptions options) {
        ServiceBusClient created = namespace().client(options);
        clients.add(created);
        return created;
    }

    final Backend.Namespace namespace() {
        if (namespace == null) {
            namespace = BACKEND.open(tier, dialect);
        }
        return namespace;
    }

    @AfterEach
    final void closeNamespace() {
        try (Backend.Namespace opened = namespace) {
            clients.forEach(ServiceBusClient::close);
            if (opened != null && !opened.prefix().isEmpty()) {
                deleteEntities();
            }
        }
    }

    private void deleteEntities() {
        admin().listQueues().stream()
                .map(QueueProperties::name)
                .filter(this::isOurs)
                .forEach(admin()::deleteQueue);
        admin().listTopics().stream()
                .map(TopicProperties::name)
                .filter(this::isOurs)
                .forEach(admin()::deleteTopic);
    }

    /** Tells whether this test made the queue or topic, in a namespace that may hold others. */
    protected final boolean isOurs(String entity) {
        String prefix = namespace().prefix();
        return entity.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    private void checkNotOpen() {
        if (namespace != null) {
            throw new IllegalStateException("Say what the test needs before it first uses the namespace.");
        }
    }
}
