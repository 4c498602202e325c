package io.pocketbus.azure.connection;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.azure.admin.AzureAdministration;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.azure.links.AzureReceiver;
import io.pocketbus.azure.links.AzureSender;
import io.pocketbus.azure.links.AzureTransaction;
import io.pocketbus.azure.links.SdkConnection;
import io.pocketbus.azure.links.SessionAcceptor;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.SystemScheduler;
import io.pocketbus.spi.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client's connection to a remote namespace. The socket opens on first use. */
final class AzureConnection implements Connection {
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(1);
    private static final Duration SHORTEST_EMULATOR_WAIT = Duration.ofMillis(200);

    private final SdkBuilders builders;
    private final SystemScheduler scheduler = new SystemScheduler("azure");
    private final SdkConnection sdk;
    private final SessionAcceptor sessions;
    private @Nullable Administration administration;

    AzureConnection(SdkBuilders builders) {
        this.builders = builders;
        sdk = new SdkConnection(builders.messaging(), builders.options(), scheduler);
        sessions = new SessionAcceptor(sdk, builders.address().fullyQualifiedNamespace());
    }

    @Override
    public String fullyQualifiedNamespace() {
        return builders.address().fullyQualifiedNamespace();
    }

    @Override
    public Scheduler scheduler() {
        return scheduler;
    }

    @Override
    public synchronized Administration administration() {
        if (administration == null) {
            administration = new AzureAdministration(builders.administration());
        }
        return administration;
    }

    @Override
    public Duration shortestWait() {
        return builders.address().useDevelopmentEmulator() ? SHORTEST_EMULATOR_WAIT : SHORTEST_WAIT;
    }

    @Override
    public SenderLink openSender(EntityPath path) {
        return new AzureSender(sdk, path);
    }

    @Override
    public ReceiverLink openReceiver(EntityPath path, ServiceBusReceiveMode mode) {
        return new AzureReceiver(sdk, path, mode);
    }

    @Override
    public CompletableFuture<ReceiverLink> acceptSession(
            EntityPath path, ServiceBusReceiveMode mode, @Nullable String sessionId) {
        return sessions.accept(path, mode, sessionId);
    }

    @Override
    public CompletableFuture<List<String>> listSessions(EntityPath path, @Nullable Instant stateUpdatedAfter) {
        throw Failures.notInSdk("list sessions", "Accept them with nextAvailableSession() instead.");
    }

    /** The SDK takes the option for the whole connection, from the same {@link io.pocketbus.ClientOptions}. */
    @Override
    public Transaction beginTransaction(boolean crossEntity) {
        return new AzureTransaction(sdk);
    }

    @Override
    public void drop() {
        throw Failures.notInSdk("break its connection on purpose", "Inject faults into an in-process namespace.");
    }

    /** The SDK has no public call that unlocks a message without counting a delivery. */
    @Override
    public boolean canRelease() {
        return false;
    }

    @Override
    public CompletableFuture<?> closedLinksAtRest() {
        return sdk.closedLinksAtRest();
    }

    @Override
    public void close() {
        sessions.close();
        sdk.close();
        scheduler.close();
    }
}
