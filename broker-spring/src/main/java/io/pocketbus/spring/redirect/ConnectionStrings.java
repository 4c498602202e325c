package io.pocketbus.spring.redirect;

import io.pocketbus.core.Tier;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Replaces the Service Bus connection strings among an application's properties, whatever it calls them. */
final class ConnectionStrings {
    private static final String OURS = "pocketbus";
    private static final String STARTER = "spring.cloud.azure.servicebus.connection-string";

    private static final Pattern VALUE = Pattern.compile("(?i)(^|;)\\s*Endpoint=sb://");
    private static final Pattern ENTITY_PATH = Pattern.compile("(?i)(?:^|;)\\s*(EntityPath=[^;]+)");

    /** Also finds a property whose value is a placeholder that only production fills. */
    private static final Pattern NAME = Pattern.compile("(?i)service.?bus.*connection.?string$");

    /** The connection strings of these services look the same, so only a property's name tells them apart. */
    private static final Pattern OTHER_SERVICE = Pattern.compile("(?i)(event|iot|notification).?hub|kafka");

    private final String pocketbus;
    private final Tier tier;

    ConnectionStrings(String pocketbus, Tier tier) {
        this.pocketbus = pocketbus;
        this.tier = tier;
    }

    /** May be called again when the environment has gained sources. */
    void replaceIn(ConfigurableEnvironment environment) {
        MutablePropertySources sources = environment.getPropertySources();
        for (PropertySource<?> source : sources) {
            if (!source.getName().startsWith(OURS)) {
                shadow(source, sources);
            }
        }
        String starter = Binder.get(environment).bind(STARTER, String.class).orElse("");
        sources.addFirst(new MapPropertySource(
                OURS,
                Map.of(
                        "pocketbus.connection-string",
                        pocketbus,
                        STARTER,
                        replacementFor(starter),
                        "spring.jms.servicebus.connection-string",
                        pocketbus,
                        // A passwordless JMS connection factory asks for a token as soon as it is constructed.
                        "spring.jms.servicebus.passwordless-enabled",
                        "false")));
        sources.addLast(new MapPropertySource(
                OURS + "Defaults", Map.of(Redirection.JMS_TIER, tier.name().toLowerCase(Locale.ROOT))));
    }

    /** The replacements stand just before their source, so whatever overrode it still does. */
    private void shadow(PropertySource<?> source, MutablePropertySources sources) {
        Map<String, Object> replacements = new HashMap<>();
        collect(source, replacements);
        if (!replacements.isEmpty()) {
            // Boot matches the names of environment variables only in a source of this type whose name ends as before.
            String name = OURS + "-" + source.getName();
            sources.addBefore(
                    source.getName(),
                    source instanceof SystemEnvironmentPropertySource
                            ? new SystemEnvironmentPropertySource(name, replacements)
                            : new MapPropertySource(name, replacements));
        }
    }

    private void collect(PropertySource<?> source, Map<String, Object> replacements) {
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(part -> collect(part, replacements));
        } else if (source instanceof EnumerablePropertySource<?> listed) {
            for (String name : listed.getPropertyNames()) {
                if (storedValue(listed, name) instanceof CharSequence value && isForServiceBus(name, value)) {
                    replacements.putIfAbsent(name, replacementFor(value));
                }
            }
        }
    }

    /** A map is read directly, since a test's dynamic properties may not be ready to be computed. */
    private static @Nullable Object storedValue(PropertySource<?> source, String name) {
        return source instanceof MapPropertySource map ? map.getSource().get(name) : source.getProperty(name);
    }

    private static boolean isForServiceBus(String name, CharSequence value) {
        return NAME.matcher(name).find()
                || (VALUE.matcher(value).find() && !OTHER_SERVICE.matcher(name).find());
    }

    private String replacementFor(CharSequence original) {
        Matcher entity = ENTITY_PATH.matcher(original);
        return entity.find() ? pocketbus + ";" + entity.group(1) : pocketbus;
    }
}
