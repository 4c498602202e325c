package io.pocketbus.core;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.config.ConfigFile;
import io.pocketbus.core.discovery.InProcessNamespaces;
import io.pocketbus.core.engine.Broker;
import io.pocketbus.core.engine.Figures;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.store.Disk;
import io.pocketbus.core.store.LocalDisk;
import io.pocketbus.core.store.Tuning;
import io.pocketbus.core.time.RealTimeline;
import io.pocketbus.core.trace.Listener;
import io.pocketbus.core.trace.TopologyDiagram;
import io.pocketbus.core.trace.Trace;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One Service Bus namespace, in memory or with {@linkplain Builder#storage storage}. It is thread-safe, starts no thread until it needs one, and any number of them
 * can live in a JVM. After {@link #close()}, it and its clients throw {@link IllegalStateException}.
 */
public final class Pocketbus implements AutoCloseable {
    private final String name;
    private final Tier tier;
    private final Dialect dialect;
    private final boolean dialectNamed;
    private final @Nullable VirtualTime virtualTime;
    private final String host;
    private final Broker broker;

    private final Trace trace;

    private Pocketbus(Builder builder, String name) {
        this.name = name;
        tier = builder.tier;
        dialect = Objects.requireNonNullElse(builder.dialect, Dialect.DOCUMENTED);
        dialectNamed = builder.dialect != null;
        virtualTime = builder.time;
        host = InProcessNamespaces.uniqueHost(name);
        broker = new Broker(
                name,
                TierLimits.of(tier, builder.messagingUnits, builder.premiumPartitions),
                dialect,
                virtualTime == null ? new RealTimeline() : virtualTime.timeline(),
                builder.memoryBudget == 0 ? MemoryBudget.shared() : new MemoryBudget(builder.memoryBudget));

        trace = new Trace(broker.events());
        if (builder.trace) {
            trace.start();
        }
        if (builder.logEvents) {
            Listener.register(broker.events(), broker.scheduler(), Listener.logging(name));
        }
    }

    /** Returns an empty Standard namespace on real time, in the documented dialect. */
    public static Pocketbus create() {
        return builder().build();
    }

    /** Starts from the settings of {@link #create()}. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the namespace's name. */
    public String name() {
        return name;
    }

    /** Returns the tier whose features and limits apply. */
    public Tier tier() {
        return tier;
    }

    /** Returns the dialect. */
    public Dialect dialect() {
        return dialect;
    }

    /** Returns the virtual time that the namespace follows, or null if it follows the real clock. */
    public @Nullable VirtualTime virtualTime() {
        return virtualTime;
    }

    /** Returns a new client. Closing it closes only its own senders, receivers and processors. */
    public ServiceBusClient client() {
        return client(ClientOptions.defaults());
    }

    /** Returns a new client with the given options. */
    public ServiceBusClient client(ClientOptions options) {
        return Plumbing.newClient(connect(), options);
    }

    /** Returns a client that creates, reads, updates and deletes entities and rules. */
    public ServiceBusAdministrationClient admin() {
        return new ServiceBusAdministrationClient(broker.administration());
    }

    /** Returns a string for {@code ServiceBusClient.fromConnectionString} that works in this JVM until {@link #close}. */
    public synchronized String connectionString() {
        connect().close();
        InProcessNamespaces.publish(host, this::connect);
        return "Endpoint=sb://" + host + "/;SharedAccessKeyName=RootManageSharedAccessKey;SharedAccessKey=in-process";
    }

    /**
     * Forgets all messages, locks, session state, duplicate history, open transactions, counters, trace and faults.
     * Entities, sequence numbering, time, clients and processors go on, and a receiver keeps what it has prefetched.
     */
    public void reset() {
        broker.hooks().uninstall();
        broker.maintenance().reset();
    }

    /**
     * Removes every message at a path, whether available, locked, deferred or scheduled. Dead letters have a path of
     * their own, such as {@code orders/$deadletterqueue}; a topic stands for all of its subscriptions.
     *
     * @return how many were removed
     * @throws io.pocketbus.MessagingEntityNotFoundException if there is no such entity
     */
    public long purge(String entityPath) {
        return broker.maintenance().purge(EntityPath.parse(entityPath));
    }

    /** Resubmits all of an entity's dead letters; see {@link #resubmitDeadLetters(String, Predicate)}. */
    public long resubmitDeadLetters(String entityPath) {
        return resubmitDeadLetters(entityPath, message -> true);
    }

    /**
     * Moves the chosen dead letters back to their queue or subscription, as new messages with a delivery count of 0.
     * The move is atomic and bypasses duplicate detection and the topic, so none is lost or doubled. A rule that failed
     * on a message is run again, and a failed send-via transfer is sent to its destination again. Locked dead letters
     * stay, and so do those that would only be dead-lettered again.
     *
     * @param entityPath a queue, a subscription, or the path of either's transfer dead-letter queue
     * @param chosen sees each dead letter, with its {@code DeadLetterReason} among the application properties
     * @return how many were moved
     */
    public long resubmitDeadLetters(String entityPath, Predicate<ServiceBusMessage> chosen) {
        return resubmitDeadLetters(entityPath, chosen, UnaryOperator.identity());
    }

    /**
     * Repairs and resubmits the chosen dead letters; see {@link #resubmitDeadLetters(String, Predicate)}. If either
     * function throws, or the entity refuses an edited message, nothing moves.
     *
     * @param edit returns what is to be enqueued in a dead letter's place; the dead-letter reason is removed afterwards
     */
    public long resubmitDeadLetters(
            String entityPath, Predicate<ServiceBusMessage> chosen, UnaryOperator<ServiceBusMessage> edit) {
        Objects.requireNonNull(chosen, "chosen");
        Objects.requireNonNull(edit, "edit");
        return broker.maintenance()
                .resubmitDeadLetters(EntityPath.parse(entityPath), held -> chosen.test(held.message()), edit);
    }

    /**
     * Tells what happened to the messages with this id, and where each copy is now. The first part needs {@link
     * Builder#trace}. It reads the whole trace and namespace, so it is for diagnosis and not for every message.
     */
    public MessageTrace explain(String messageId) {
        return trace.of(
                Objects.requireNonNull(messageId, "messageId"),
                null,
                new Inspector(broker).everywhere(message -> message.messageId().equals(messageId)));
    }

    /** As {@link #explain}, for all the messages with this correlation id, in one story. */
    public MessageTrace explainCorrelation(String correlationId) {
        Objects.requireNonNull(correlationId, "correlationId");
        return trace.of(
                null,
                correlationId,
                new Inspector(broker).everywhere(message -> correlationId.equals(message.correlationId())));
    }

    /** Returns the trace of all messages. */
    public MessageTrace history() {
        return trace.of(null, null, List.of());
    }

    /**
     * Returns up to {@code maxCount} of the trace's events that follow the one with this {@link BrokerEvent#number}, or
     * with 0, the oldest. A gap in the numbers means that the trace has forgotten events. It needs {@link Builder#trace}.
     */
    public List<BrokerEvent> eventsAfter(long number, int maxCount) {
        return trace.after(number, maxCount);
    }

    /**
     * Returns what a queue, topic, subscription or sub-queue holds, in sequence order. Unlike a receive or a peek, this
     * works on any entity and changes nothing.
     *
     * @throws io.pocketbus.MessagingEntityNotFoundException if there is no such entity
     */
    public List<HeldMessage> inspect(String entityPath) {
        return new Inspector(broker).messages(EntityPath.parse(entityPath), null, 0, Integer.MAX_VALUE);
    }

    /**
     * Returns how a queue, topic or subscription is doing. It reads no message, so it suits a gauge.
     *
     * @throws io.pocketbus.MessagingEntityNotFoundException if there is no such entity
     */
    public EntityFigures figures(String entityPath) {
        EntityPath path = EntityPath.parse(entityPath);
        if (path.subQueue() != null) {
            throw new IllegalArgumentException(
                    "'" + path + "' has no figures of its own. Its messages are counted as deadLettered in those of '"
                            + path.withSubQueue(null) + "'.");
        }
        return broker.readEntities(entities -> Figures.of(entities.entity(path)));
    }

    /** Returns the figures of every queue, topic and subscription, as of one instant. */
    public List<EntityFigures> figures() {
        return broker.readEntities(Figures::ofAll);
    }

    /**
     * Waits while the namespace's consumers have messages to work off, and returns what is left. That includes what
     * their handlers send on, and on real time what is scheduled within the time-out. It does not wait for an entity
     * that has no consumer, and stops nobody from sending. An interrupt ends the wait, and stays set.
     *
     * @param timeout the longest wait, on the real clock
     */
    public DrainResult drain(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("timeout must not be negative, but was " + timeout + ".");
        }
        return broker.maintenance().drain(timeout);
    }

    /** Returns the entities with their counts, rules and forwards as a Mermaid flowchart. */
    public String diagram() {
        return broker.readEntities(TopologyDiagram::draw);
    }

    /** Returns the entities and rules, without messages or keys, as a file for {@link Builder#config}. */
    public String configJson() {
        return ConfigFile.describe(broker);
    }

    /**
     * Writes {@link #configJson()} to a file, replacing what it held.
     *
     * @throws java.io.UncheckedIOException if it cannot be written
     */
    public void writeConfig(Path file) {
        ConfigFile.write(broker, file);
    }

    /**
     * Passes every later event to the listener: in order for each entity, on a background thread. What it throws is
     * logged. Events that wait for a slow listener count against the memory budget.
     */
    public ListenerRegistration addListener(Consumer<? super BrokerEvent> listener) {
        return Listener.register(broker.events(), broker.scheduler(), Objects.requireNonNull(listener, "listener"));
    }

    /** Returns how often something has happened since the namespace was created or reset. It needs no listener. */
    public long count(BrokerEvent.Kind kind) {
        return broker.events().count(kind);
    }

    /** Returns the bytes of heap that the namespace is reckoned to hold, which the memory budget limits. */
    public long memoryUsed() {
        return broker.maintenance().memoryUsed();
    }

    /** Wakes blocked receivers and stops processors. Without storage, it drops all entities and messages. Closing twice is harmless. */
    @Override
    public synchronized void close() {
        InProcessNamespaces.withdraw(host);
        broker.hooks().uninstall();
        broker.close();
    }

    @Override
    public String toString() {
        return "Pocketbus[" + name + ", " + tier + ", " + dialect + "]";
    }

    Connection connect() {
        return broker.connect(host);
    }

    Broker broker() {
        return broker;
    }

    Trace trace() {
        return trace;
    }

    boolean isDialectNamed() {
        return dialectNamed;
    }

    /** Builds a {@link Pocketbus}. A setter throws {@link IllegalArgumentException} for a bad value. */
    public static final class Builder {
        private static final String DEFAULT_NAME = "pocketbus";

        private @Nullable String name;
        private @Nullable Supplier<ConfigFile> config;
        private @Nullable StorageSettings storage;
        private Tier tier = Tier.STANDARD;
        private @Nullable Dialect dialect;
        private @Nullable VirtualTime time;
        private boolean trace;
        private boolean logEvents;
        private long memoryBudget;
        private int messagingUnits = 1;
        private int premiumPartitions = 1;

        private Builder() {}

        /** Sets the name that errors and threads show: up to 50 letters, digits and hyphens. It need not be unique. */
        public Builder name(String value) {
            if (!isName(Objects.requireNonNull(value, "name"))) {
                throw new IllegalArgumentException("A namespace's name must be 1 to 50 ASCII letters, digits and"
                        + " hyphens, and not start with a hyphen, but was '" + value + "'.");
            }
            name = value;
            return this;
        }

        /** Sets the tier; the default is {@link Tier#STANDARD}. */
        public Builder tier(Tier value) {
            tier = Objects.requireNonNull(value, "tier");
            return this;
        }

        /** Sets the dialect; the default is {@link Dialect#DOCUMENTED}. */
        public Builder dialect(Dialect value) {
            dialect = Objects.requireNonNull(value, "dialect");
            return this;
        }

        /** Makes the namespace follow a virtual time instead of the real clock. */
        public Builder time(VirtualTime value) {
            time = Objects.requireNonNull(value, "time");
            return this;
        }

        /** Keeps the latest events for {@link Pocketbus#explain}, in at most 64 MB. Off by default. */
        public Builder trace(boolean value) {
            trace = value;
            return this;
        }

        /** Logs every event, never with a body, to the SLF4J logger {@code io.pocketbus.events} at debug level. */
        public Builder logEvents(boolean value) {
            logEvents = value;
            return this;
        }

        /**
         * Gives the namespace a memory budget of its own, in bytes. By default all of the JVM's namespaces share two
         * fifths of the maximum heap. A send past the budget fails with the quota exception.
         */
        public Builder memoryBudget(long bytes) {
            if (bytes <= 0) {
                throw new IllegalArgumentException("memoryBudget must be positive, but was " + bytes + ".");
            }
            memoryBudget = bytes;
            return this;
        }

        /** Sets a Premium namespace's messaging units, each of which allows 1,000 entities: 1, 2, 4, 8 or 16. */
        public Builder messagingUnits(int value) {
            messagingUnits = powerOfTwo("messagingUnits", value, 16);
            return this;
        }

        /** Sets into how many partitions a Premium namespace divides every entity: 1, 2 or 4. */
        public Builder premiumPartitions(int value) {
            premiumPartitions = powerOfTwo("premiumPartitions", value, 4);
            return this;
        }

        /**
         * Takes the entities from a {@code Config.json} of Microsoft's emulator, which {@link #build} reads. The file
         * also names the namespace, unless {@link #name} is set or would refuse the file's name.
         */
        public Builder config(Path file) {
            Objects.requireNonNull(file, "file");
            config = () -> ConfigFile.read(file);
            return this;
        }

        /** As {@link #config}, for a resource named from the root of the class path. */
        public Builder configResource(String resource) {
            Objects.requireNonNull(resource, "resource");
            config = () -> ConfigFile.readResource(resource);
            return this;
        }

        /**
         * Keeps the namespace in a directory, which is created if need be. {@link #build} brings back what it holds, and
         * from then on whatever is acknowledged survives a crash and a power cut. One namespace at a time can have it.
         * A {@linkplain #config configuration file} is applied to the entities that are there, unless that would lose a
         * message.
         */
        public Builder storage(Path directory) {
            Objects.requireNonNull(directory, "directory");
            return storage(() -> LocalDisk.take(directory), Tuning.DEFAULT);
        }

        Builder storage(Supplier<Disk> disk, Tuning tuning) {
            storage = new StorageSettings(disk, tuning);
            return this;
        }

        /**
         * Returns a new namespace.
         *
         * @throws IllegalArgumentException if the settings conflict, or listing the configuration file's problems
         * @throws java.io.UncheckedIOException if that file cannot be read
         * @throws StorageException if the storage directory is in use, damaged or otherwise cannot be opened
         */
        public Pocketbus build() {
            if (tier != Tier.PREMIUM && (messagingUnits > 1 || premiumPartitions > 1)) {
                throw new IllegalArgumentException("Only the Premium tier has messagingUnits and premiumPartitions."
                        + " Add tier(Tier.PREMIUM), or partition single entities with enablePartitioning(true).");
            }
            if (config == null) {
                return open(Objects.requireNonNullElse(name, DEFAULT_NAME));
            }
            ConfigFile file = config.get();
            Pocketbus declared = declare(file);
            if (storage == null) {
                return declared;
            }
            // The file has been judged in a namespace of its own, so a bad one never touches the directory.
            try (declared) {
                return prepare(open(declared.name), bus -> file.applyTo(bus.broker, declared.broker));
            }
        }

        private Pocketbus declare(ConfigFile file) {
            Pocketbus empty =
                    new Pocketbus(this, name != null ? name : file.namespaceName(Builder::isName, DEFAULT_NAME));
            return prepare(empty, bus -> file.declareIn(bus.broker));
        }

        private Pocketbus open(String chosenName) {
            Pocketbus empty = new Pocketbus(this, chosenName);
            StorageSettings settings = storage;
            return settings == null ? empty : prepare(empty, bus -> settings.attach(bus.broker, chosenName));
        }

        /** Closes the namespace if the step fails. */
        private static Pocketbus prepare(Pocketbus bus, Consumer<Pocketbus> step) {
            try {
                step.accept(bus);
                return bus;
            } catch (RuntimeException e) {
                bus.close();
                throw e;
            }
        }

        private static boolean isName(String value) {
            return value.matches("[A-Za-z0-9][A-Za-z0-9-]{0,49}");
        }

        private static int powerOfTwo(String setting, int value, int greatest) {
            if (value < 1 || value > greatest || Integer.bitCount(value) != 1) {
                throw new IllegalArgumentException(
                        setting + " must be a power of two from 1 to " + greatest + ", but was " + value + ".");
            }
            return value;
        }
    }
}
