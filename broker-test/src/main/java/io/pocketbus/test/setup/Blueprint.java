package io.pocketbus.test.setup;

import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings and entities of a test's namespace. A later setting, or entity of the same path, replaces an earlier. */
public final class Blueprint {
    private static final String CLASS_PATH = "classpath:";

    public Tier tier = Tier.STANDARD;
    public Dialect dialect = Dialect.DOCUMENTED;
    public boolean realTime;
    public @Nullable Instant start;
    public @Nullable String config;
    public @Nullable String sharedName;
    public Consumer<Pocketbus.Builder> customizer = builder -> {};
    public Consumer<Pocketbus> setUp = bus -> {};

    private final Map<String, Declaration> entities = new LinkedHashMap<>();

    /** Returns a blueprint that can be changed without changing this one. */
    public Blueprint copy() {
        Blueprint copy = new Blueprint();
        copy.tier = tier;
        copy.dialect = dialect;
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

    /** Returns a new namespace with the entities. */
    public Pocketbus build() {
        Pocketbus.Builder builder =
                Pocketbus.builder().tier(tier).dialect(dialect).trace(true);
        if (!realTime) {
            builder.time(VirtualTime.startingAt(start == null ? Instant.now() : start));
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
            setUp.accept(bus);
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
        requireSame("the dialect", dialect, other.dialect);
        requireSame("realTime", realTime, other.realTime);
        requireSame("startingAt", start, other.start);
        requireSame("the config", config, other.config);
        other.entities.forEach(
                (key, wanted) -> requireSame("'" + wanted.path() + "'", entities.getOrDefault(key, wanted), wanted));
        entities.putAll(other.entities);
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
            throw new IllegalArgumentException("The tests that share the namespace '" + sharedName + "' disagree on "
                    + what + ": " + ours + " or " + theirs + ". Declare it alike, or share under another name.");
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
