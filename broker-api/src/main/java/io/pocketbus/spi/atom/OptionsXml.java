package io.pocketbus.spi.atom;

import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.SendableOptions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Reads and writes the settings in the description of a queue, topic or subscription. */
public final class OptionsXml {
    /** What Azure reports beside the settings, and so what the SDKs may send back in an update. */
    private static final Set<String> REPORTED = Set.of(
            "AccessedAt",
            "CorrelationFilterCount",
            "CountDetails",
            "CreatedAt",
            "EnableSubscriptionPartitioning",
            "EntityAvailabilityStatus",
            "IsAnonymousAccessible",
            "MessageCount",
            "SizeInBytes",
            "SqlFilterCount",
            "SubscriptionCount",
            "SupportOrdering",
            "UpdatedAt");

    private static final List<String> AUTHORIZATION_PARTS = List.of("KeyName", "PrimaryKey", "SecondaryKey", "Rights");
    private static final Set<String> REPORTED_OF_AUTHORIZATION =
            Set.of("ClaimType", "ClaimValue", "CreatedTime", "ModifiedTime", "IssuerName", "Revision");

    private OptionsXml() {}

    /** Returns the name of the element that describes such an entity. */
    public static String elementName(EntityKind kind) {
        return switch (kind) {
            case QUEUE -> "QueueDescription";
            case TOPIC -> "TopicDescription";
            case SUBSCRIPTION -> "SubscriptionDescription";
        };
    }

    /**
     * Checks a request, in which a misspelt setting would otherwise keep its default in silence. An answer is not
     * checked, since Azure may report more than is known here.
     *
     * @throws IllegalArgumentException if the description has an element that is neither a setting nor a report
     */
    public static void requireKnownElements(XmlElement description, EntityKind kind) {
        List<String> names = new ArrayList<>();
        kind.settings().forEach(setting -> names.add(setting.azureName()));
        if (kind == EntityKind.SUBSCRIPTION) {
            names.add(RuleXml.FIRST_RULE);
            description.child(RuleXml.FIRST_RULE).ifPresent(RuleXml::requireKnownElements);
        }
        description.requireOnly(names, REPORTED);
        for (XmlElement rule : description.items(EntitySetting.AUTHORIZATION_RULES.azureName())) {
            rule.requireOnly(AUTHORIZATION_PARTS, REPORTED_OF_AUTHORIZATION);
        }
    }

    /**
     * Reads a description. What it omits has Azure's default.
     *
     * @throws IllegalArgumentException if a value is wrong
     */
    public static EntityOptions read(XmlElement description, EntityKind kind) {
        EntityOptions.Builder<?> options = kind.builder();
        for (EntitySetting<?> setting : kind.settings()) {
            description.child(setting.azureName()).ifPresent(element -> read(element, setting, options));
        }
        return options.build();
    }

    private static void read(XmlElement element, EntitySetting<?> setting, EntityOptions.Builder<?> options) {
        // The Java SDK sends 0 for a message size that was never set.
        if (setting == EntitySetting.MAX_MESSAGE_SIZE_IN_KILOBYTES && element.asInt() == 0) {
            return;
        }
        if (setting == EntitySetting.AUTHORIZATION_RULES) {
            EntitySetting.AUTHORIZATION_RULES.set(
                    options,
                    element.children().stream().map(OptionsXml::readRule).toList());
        } else {
            setting.setText(options, element.text());
        }
    }

    /**
     * Writes one setting, or nothing if it is unset.
     *
     * @param urlOf gives the URL of a queue or topic, since a destination is written as one
     */
    public static void write(
            EntitySetting<?> setting, EntityOptions options, UnaryOperator<String> urlOf, XmlWriter xml) {
        String text = setting.textIn(options);
        if (text != null) {
            xml.value(setting.azureName(), setting.type() == EntitySetting.Type.ENTITY_NAME ? urlOf.apply(text) : text);
        } else if (setting == EntitySetting.AUTHORIZATION_RULES) {
            xml.open(setting.azureName());
            ((SendableOptions) options).authorizationRules().forEach(rule -> writeRule(rule, xml));
            xml.close();
        }
    }

    private static AuthorizationRule readRule(XmlElement rule) {
        Set<AuthorizationRule.Right> rights = EnumSet.noneOf(AuthorizationRule.Right.class);
        rule.items("Rights").forEach(right -> rights.add(readRight(right.text())));
        return new AuthorizationRule(
                rule.required("KeyName").text(),
                rule.text("PrimaryKey").orElse(null),
                rule.text("SecondaryKey").orElse(null),
                rights);
    }

    private static AuthorizationRule.Right readRight(String text) {
        for (AuthorizationRule.Right right : AuthorizationRule.Right.values()) {
            if (spelling(right).equals(text.strip())) {
                return right;
            }
        }
        throw new IllegalArgumentException("AccessRights must be Manage, Send or Listen, but was '" + text + "'.");
    }

    private static void writeRule(AuthorizationRule rule, XmlWriter xml) {
        xml.open("AuthorizationRule", "i:type", "SharedAccessAuthorizationRule")
                .value("ClaimType", "SharedAccessKey")
                .value("ClaimValue", "None")
                .open("Rights");
        rule.rights().stream().sorted().forEach(right -> xml.value("AccessRights", spelling(right)));
        xml.close()
                .value("KeyName", rule.keyName())
                .value("PrimaryKey", rule.primaryKey())
                .value("SecondaryKey", rule.secondaryKey())
                .close();
    }

    private static String spelling(AuthorizationRule.Right right) {
        return switch (right) {
            case MANAGE -> "Manage";
            case SEND -> "Send";
            case LISTEN -> "Listen";
        };
    }
}
