package io.pocketbus.test.setup;

import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.ApplicationClock;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings and entities of a test's namespace. A later setting, or entity of the same path, replaces an earlier. */
@SuppressWarnings("UnnecessaryLambda") // Blueprints are compared, so each must start with the very same steps.
public final class Blueprint {
    private static final String CLASS_PATH = "classpath:";

    private static final Consumer<Pocketbus.Builder> NO_CUSTOMIZER = builder -> {};
    private static final Consumer<Pocketbus> NO_SET_UP = bus -> {};

    /** The tier. */
    public Tier tier = Tier.STANDARD;
    /** The dialect, or null if the test has named none. */
    public @Nullable Dialect dialect;
    /** The clock that the code under test reads. */
    public ApplicationClock applicationClock = ApplicationClock.VIRTUAL;
    /** Whether the namespace follows the real clock. */
    public boolean realTime;
    /** Where virtual time starts, or null for the real now. */
    public @Nullable Instant start;
    /** A {@code Config.json} to take entities from: a file, or {@code classpath:} and a resource. */
    public @Nullable String config;
    /** The name under which tests share the namespace, if they do. */
    public @Nullable String sharedName;
    /** Changes anything else about a new namespace. */
    public Consumer<Pocketbus.Builder> customizer = NO_CUSTOMIZER;
    /** Runs on a new namespace once its entities exist. */
    public Consumer<Pocketbus> setUp = NO_SET_UP;

    private final Map<String, Declaration> entities = new LinkedHashMap<>();

    /** Starts from an empty Standard namespace on virtual time. */
    public Blueprint() {}

    /** Returns a blueprint that can be changed without changing this one. */
    public Blueprint copy() {
        Blueprint copy = new Blueprint();
        copy.tier = tier;
        copy.dialect = dialect;
        copy.applicationClock = applicationClock;
        copy.realTime = realTime;
        copy.start = start;
        copy.config = config;
        copy.sharedName = sharedName;
        copy.customizer = customizer;
        copy.setUp = setUp;
        copy.entities.putAll(entities);
        return copy;
    }

    /** Adds an entity. */
    public void declare(Declaration entity) {
        entities.put(key(entity.path()), entity);
    }

    /** Returns a new namespace with the entities, on which {@link #setUp} has yet to run. */
    public Pocketbus build() {
        Pocketbus.Builder builder = Pocketbus.builder().tier(tier).trace(true);
        if (dialect != null) {
            builder.dialect(dialect);
        }
        if (!realTime) {
            // Times cross the wire in milliseconds, and must come back as they were sent.
            builder.time(VirtualTime.startingAt(start == null ? Instant.now().truncatedTo(ChronoUnit.MILLIS) : start));
        }
        if (config != null && config.startsWith(CLASS_PATH)) {
            builder.configResource(config.substring(CLASS_PATH.length()));
        } else if (config != null) {
            builder.config(Path.of(config));
        }
        customizer.accept(builder);
        Pocketbus bus = builder.build();
        try {
            if (config != null) {
                refuseEntitiesOfTheFile(bus.admin());
            }
            createEntities(bus, false);
            return bus;
        } catch (RuntimeException e) {
            bus.close();
            throw e;
        }
    }

    /** Creates the entities that a shared namespace lacks. */
    public void complete(Pocketbus bus) {
        createEntities(bus, true);
    }

    /**
     * Takes in the entities of another test that shares this blueprint's namespace.
     *
     * @throws IllegalArgumentException if it wants other settings, which would make tests depend on their order
     */
    public void absorb(Blueprint other) {
        requireSame("the tier", tier, other.tier);
        requireSame("the dialect", effectiveDialect(), other.effectiveDialect());
        requireSame("applicationClock", applicationClock, other.applicationClock);
        requireSame("realTime", realTime, other.realTime);
        requireSame("startingAt", start, other.start);
        requireSame("the config", config, other.config);
        absorbEntities(other);
    }

    /**
     * Takes in the entities of a test that uses this blueprint's namespace.
     *
     * @throws IllegalArgumentException if it wants other settings for one of them
     */
    public synchronized void absorbEntities(Blueprint other) {
        other.entities.forEach(
                (key, wanted) -> requireSame("'" + wanted.path() + "'", entities.getOrDefault(key, wanted), wanted));
        entities.putAll(other.entities);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Blueprint blueprint && parts().equals(blueprint.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<@Nullable Object> parts() {
        return Arrays.asList(
                tier, dialect, applicationClock, realTime, start, config, sharedName, customizer, setUp, entities);
    }

    private Dialect effectiveDialect() {
        return Objects.requireNonNullElse(dialect, Dialect.DOCUMENTED);
    }

    private void refuseEntitiesOfTheFile(ServiceBusAdministrationClient admin) {
        for (Declaration entity : entities.values()) {
            if (entity.existsIn(admin)) {
                throw new IllegalArgumentException("'" + entity.path() + "' is declared both by the test and in "
                        + config + ". Declare it once. To change it for one test, update it with bus.admin().");
            }
        }
    }

    private void requireSame(String what, @Nullable Object ours, @Nullable Object theirs) {
        if (!Objects.equals(ours, theirs)) {
            throw new IllegalArgumentException("The tests that share the namespace"
                    + (sharedName == null ? "" : " '" + sharedName + "'") + " disagree on " + what + ": " + ours
                    + " or " + theirs + ". Declare it alike, or share under another name.");
        }
    }

    private void createEntities(Pocketbus bus, boolean onlyMissing) {
        ServiceBusAdministrationClient admin = bus.admin();
        Map<String, Declaration> waiting = new HashMap<>(entities);
        for (String key : entities.keySet()) {
            create(key, waiting, admin, onlyMissing);
        }
    }

    /** Creates what the entity forwards to before the entity, so declarations can come in any order. */
    private static void create(
            String key, Map<String, Declaration> waiting, ServiceBusAdministrationClient admin, boolean onlyMissing) {
        Declaration entity = waiting.remove(key);
        if (entity == null || (onlyMissing && entity.existsIn(admin))) {
            return;
        }
        for (String needed : entity.needs()) {
            if (needed != null) {
                create(key(needed), waiting, admin, onlyMissing);
                createTopicImpliedBy(waiting, needed, admin);
            }
        }
        entity.createIn(admin);
    }

    private static void createTopicImpliedBy(
            Map<String, Declaration> waiting, String name, ServiceBusAdministrationClient admin) {
        for (Declaration other : waiting.values()) {
            if (other instanceof Declaration.Subscription subscription
                    && subscription.topic().equalsIgnoreCase(name)
                    && !admin.topicExists(name)) {
                admin.createTopic(subscription.topic());
            }
        }
    }

    private static String key(String path) {
        return path.toLowerCase(Locale.ROOT);
    }
}
