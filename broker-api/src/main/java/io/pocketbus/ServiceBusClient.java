package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.Backends;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.PrefetchingLink;
import io.pocketbus.internal.processor.MessagePump;
import io.pocketbus.internal.processor.Pump;
import io.pocketbus.internal.processor.SessionPump;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The way into a namespace: it opens senders, receivers and processors, and closes them when it is closed. It is
 * thread-safe, as they are.
 *
 * <p>Throughout the clients, a bad argument throws {@link IllegalArgumentException}, a closed handle {@link
 * ClosedException}, and the broker's refusal a {@link ServiceBusException}. A method whose name ends in {@code
 * Async} throws the first two as well, and reports the broker's refusal through its future.
 */
public final class ServiceBusClient implements AutoCloseable {
    private final Connection connection;
    private final ClientOptions options;
    private final @Nullable String onlyEntity;
    private final OpenHandles handles = new OpenHandles();

    ServiceBusClient(Connection connection, ClientOptions options, @Nullable String onlyEntity) {
        this.connection = requireNonNull(connection, "connection");
        this.options = requireNonNull(options, "options");
        this.onlyEntity = onlyEntity;
        if (options.crossEntityTransactions()) {
            connection.useCrossEntityTransactions();
        }
    }

    /**
     * Returns a client for a namespace in this JVM or, with {@code broker-azure}, a remote one.
     *
     * @throws IllegalArgumentException if the string is malformed, or no back end serves its host
     */
    public static ServiceBusClient fromConnectionString(String connectionString) {
        return fromConnectionString(connectionString, ClientOptions.defaults());
    }

    /** As {@link #fromConnectionString(String)}, with options. */
    public static ServiceBusClient fromConnectionString(String connectionString, ClientOptions options) {
        ServiceBusConnectionStringProperties properties = ServiceBusConnectionStringProperties.parse(connectionString);
        return new ServiceBusClient(Backends.connect(properties, options), options, properties.entityPath());
    }

    /**
     * Returns a client that signs in with a credential: with {@code broker-azure}, one of the Azure SDK's, such as a
     * {@code TokenCredential}.
     *
     * @throws IllegalArgumentException if no back end takes that host and credential
     */
    public static ServiceBusClient fromCredential(String fullyQualifiedNamespace, Object credential) {
        return fromCredential(fullyQualifiedNamespace, credential, ClientOptions.defaults());
    }

    /** As {@link #fromCredential(String, Object)}, with options. */
    public static ServiceBusClient fromCredential(
            String fullyQualifiedNamespace, Object credential, ClientOptions options) {
        return new ServiceBusClient(Backends.connect(fullyQualifiedNamespace, credential, options), options, null);
    }

    /** Returns the namespace's host name. */
    public String fullyQualifiedNamespace() {
        return connection.fullyQualifiedNamespace();
    }

    /** Opens a sender to a queue. A missing queue fails on first use. */
    public ServiceBusSender getQueueSender(String queue) {
        return openSender(path(queue), null);
    }

    /** Opens a sender to a queue, with a name of your choice for your logs. */
    public ServiceBusSender getQueueSender(String queue, String clientIdentifier) {
        return openSender(path(queue), requireNonNull(clientIdentifier, "clientIdentifier"));
    }

    /** Opens a sender to a topic. A missing topic fails on first use. */
    public ServiceBusSender getTopicSender(String topic) {
        return getQueueSender(topic);
    }

    /** Opens a sender to a topic, with a name of your choice for your logs. */
    public ServiceBusSender getTopicSender(String topic, String clientIdentifier) {
        return getQueueSender(topic, clientIdentifier);
    }

    /** Opens a peek-lock receiver on a queue. A missing queue fails on first use. */
    public ServiceBusReceiver getQueueReceiver(String queue) {
        return getQueueReceiver(queue, ReceiverOptions.defaults());
    }

    /**
     * Opens a receiver on a queue. If the options ask for a session, this call accepts it.
     *
     * @throws SessionCannotBeLockedException if another receiver holds the named session
     * @throws OperationTimeoutException if no session became available within {@code maxWaitTime}
     */
    public ServiceBusReceiver getQueueReceiver(String queue, ReceiverOptions options) {
        return openReceiver(path(queue), options);
    }

    /** As {@link #getQueueReceiver(String, ReceiverOptions)}, without blocking. Cancelling leaves the session free. */
    public CompletableFuture<ServiceBusReceiver> getQueueReceiverAsync(String queue, ReceiverOptions options) {
        return openReceiverAsync(path(queue), options);
    }

    /** Opens a peek-lock receiver on a subscription. A missing subscription fails on first use. */
    public ServiceBusReceiver getSubscriptionReceiver(String topic, String subscription) {
        return getSubscriptionReceiver(topic, subscription, ReceiverOptions.defaults());
    }

    /** As {@link #getQueueReceiver(String, ReceiverOptions)}, for a subscription. */
    public ServiceBusReceiver getSubscriptionReceiver(String topic, String subscription, ReceiverOptions options) {
        return openReceiver(path(topic, subscription), options);
    }

    /** As {@link #getQueueReceiverAsync}, for a subscription. */
    public CompletableFuture<ServiceBusReceiver> getSubscriptionReceiverAsync(
            String topic, String subscription, ReceiverOptions options) {
        return openReceiverAsync(path(topic, subscription), options);
    }

    /** Returns a processor for a queue, which does nothing until it is started. */
    public ServiceBusProcessor getQueueProcessor(String queue, ProcessorOptions options) {
        return processor(path(queue), options);
    }

    /** Returns a processor for a subscription, which does nothing until it is started. */
    public ServiceBusProcessor getSubscriptionProcessor(String topic, String subscription, ProcessorOptions options) {
        return processor(path(topic, subscription), options);
    }

    /** Returns a processor for a queue that requires sessions, which does nothing until it is started. */
    public ServiceBusProcessor getQueueSessionProcessor(String queue, SessionProcessorOptions options) {
        return processor(path(queue), options);
    }

    /** Returns a processor for a subscription that requires sessions, which does nothing until it is started. */
    public ServiceBusProcessor getSubscriptionSessionProcessor(
            String topic, String subscription, SessionProcessorOptions options) {
        return processor(path(topic, subscription), options);
    }

    /** Lists the ids of a queue's sessions that have messages or state. */
    public List<String> listQueueSessions(String queue) {
        return listSessions(path(queue), null);
    }

    /** Lists the ids of a queue's sessions whose state changed after the given time. */
    public List<String> listQueueSessions(String queue, Instant stateUpdatedAfter) {
        return listSessions(path(queue), requireNonNull(stateUpdatedAfter, "stateUpdatedAfter"));
    }

    /** Lists the ids of a subscription's sessions that have messages or state. */
    public List<String> listSubscriptionSessions(String topic, String subscription) {
        return listSessions(path(topic, subscription), null);
    }

    /** Lists the ids of a subscription's sessions whose state changed after the given time. */
    public List<String> listSubscriptionSessions(String topic, String subscription, Instant stateUpdatedAfter) {
        return listSessions(path(topic, subscription), requireNonNull(stateUpdatedAfter, "stateUpdatedAfter"));
    }

    /** Starts a transaction for this client's senders and receivers. Closing it without a commit rolls it back. */
    public ServiceBusTransaction beginTransaction() {
        handles.checkOpen();
        return new ServiceBusTransaction(this, connection.beginTransaction(options.crossEntityTransactions()));
    }

    /**
     * Stops the processors, waiting for their handlers, then closes the senders and receivers and rolls back open
     * transactions. Messages that are still locked stay so until their locks expire. Closing twice is harmless.
     */
    @Override
    public void close() {
        closeAfter(processorsEnded -> {
            ServiceBusProcessor.awaitOutsideHandlers(processorsEnded);
            return true;
        });
    }

    /**
     * Closes as {@link #close()} does, but waits for the running handlers only this long, on the real clock. Those that
     * are still running then are interrupted; see {@link ServiceBusProcessor#close(Duration)}. No message is lost.
     *
     * @return whether every handler had ended in time
     */
    public boolean close(Duration timeout) {
        Arguments.notNegative("timeout", timeout);
        return closeAfter(processorsEnded ->
                ServiceBusProcessor.awaitOutsideHandlers(processorsEnded, timeout, handles::outOfTime));
    }

    @Override
    public String toString() {
        return "ServiceBusClient[" + fullyQualifiedNamespace() + "]";
    }

    Connection connection() {
        return connection;
    }

    /** Must not be called under a lock. The wait is bounded, so it need not give way to an interrupt. */
    void awaitClosedLinks() {
        connection.closedLinksAtRest().join();
    }

    OpenHandles handles() {
        return handles;
    }

    /** Stops the processors, lets {@code wait} wait for them, closes the rest, and returns what {@code wait} did. */
    private boolean closeAfter(Predicate<CompletableFuture<?>> wait) {
        CompletableFuture<?> processorsEnded = handles.beginClosing();
        boolean ended;
        try {
            // Running handlers may still use the client, so it stays open for them.
            ended = wait.test(processorsEnded);
        } finally {
            if (handles.close()) {
                // A handler that was not waited for still has a message to settle or give back.
                Calls.afterwards(processorsEnded, connection.scheduler(), connection::close);
            }
        }
        awaitClosedLinks();
        return ended;
    }

    private ServiceBusSender openSender(EntityPath path, @Nullable String identifier) {
        return handles.watch(new ServiceBusSender(this, path, connection.openSender(path), identifier));
    }

    private ServiceBusReceiver openReceiver(EntityPath entity, ReceiverOptions options) {
        EntityPath path = withSubQueue(entity, options.subQueue());
        if (options.usesSession()) {
            return new SessionAcceptance(this, path, options).await();
        }
        return adopt(path, connection.openReceiver(path, options.receiveMode()), options);
    }

    private CompletableFuture<ServiceBusReceiver> openReceiverAsync(EntityPath path, ReceiverOptions options) {
        return options.usesSession()
                ? new SessionAcceptance(this, path, options).async()
                : CompletableFuture.completedFuture(openReceiver(path, options));
    }

    /** Makes a receiver of the link, to be closed with this client. */
    ServiceBusReceiver adopt(EntityPath path, ReceiverLink link, ReceiverOptions options) {
        ReceiverLink source = options.prefetchCount() == 0
                ? link
                : new PrefetchingLink(link, options.receiveMode(), options.prefetchCount(), connection.scheduler());
        ServiceBusReceiver receiver = new ServiceBusReceiver(this, path, source, options);
        AutoLockRenewer renewer = options.autoLockRenewer();
        ServiceBusSession session = receiver.session();
        if (renewer != null && session != null) {
            renewer.registerReceived(receiver, session);
        }
        boolean holdsMessages = options.usesSession() || options.prefetchCount() > 0;
        return holdsMessages ? handles.hold(receiver) : handles.watch(receiver);
    }

    private ServiceBusProcessor processor(EntityPath path, ProcessorOptions options) {
        Pump pump = new MessagePump(this, withSubQueue(path, options.subQueue()), options.settings());
        return handles.hold(new ServiceBusProcessor(this, pump, options.maxConcurrentCalls()));
    }

    private ServiceBusProcessor processor(EntityPath path, SessionProcessorOptions options) {
        Pump pump = new SessionPump(
                this, path, options.settings(), options.onSessionInitializing, options.onSessionClosing);
        return handles.hold(new ServiceBusProcessor(this, pump, options.maxConcurrentSessions()));
    }

    private List<String> listSessions(EntityPath path, @Nullable Instant stateUpdatedAfter) {
        return Calls.await(connection.listSessions(path, stateUpdatedAfter));
    }

    private EntityPath path(String name) {
        return permitted(EntityPath.parse(requireNonNull(name, "name")));
    }

    private EntityPath path(String topic, String subscription) {
        EntityPath tail = EntityPath.parse(requireNonNull(subscription, "subscription"));
        String name = tail.subscription() == null ? tail.name() : subscription;
        return permitted(new EntityPath(requireNonNull(topic, "topic"), name, tail.subQueue()));
    }

    private EntityPath permitted(EntityPath path) {
        handles.checkOpen();
        if (onlyEntity != null
                && !onlyEntity.equalsIgnoreCase(path.name())
                && !onlyEntity.equalsIgnoreCase(path.withSubQueue(null).toString())) {
            throw new IllegalArgumentException("The connection string is for '" + onlyEntity + "' alone, so it cannot"
                    + " open '" + path + "'. Use a connection string without an EntityPath.");
        }
        return path;
    }

    private static EntityPath withSubQueue(EntityPath path, @Nullable ServiceBusSubQueue subQueue) {
        return subQueue == null ? path : path.withSubQueue(subQueue);
    }
}
