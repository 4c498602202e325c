package io.pocketbus.azure.admin;

import io.pocketbus.ServiceBusException;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.spi.atom.Atom;
import io.pocketbus.spi.atom.OptionsXml;
import io.pocketbus.spi.atom.RuleXml;
import io.pocketbus.spi.atom.XmlElement;
import java.time.Instant;
import java.util.function.Supplier;

/** Reads entities and rules from the entries of the service's answers. */
final class Answers {
    /** What a tier reports that does not let the size be set. */
    private static final int FIXED_MESSAGE_KILOBYTES = 256;

    private Answers() {}

    static QueueProperties queue(XmlElement entry) {
        return read(() -> new QueueProperties(title(entry), (QueueOptions) options(entry, EntityKind.QUEUE)));
    }

    static TopicProperties topic(XmlElement entry) {
        return read(() -> new TopicProperties(title(entry), (TopicOptions) options(entry, EntityKind.TOPIC)));
    }

    static SubscriptionProperties subscription(String topic, XmlElement entry) {
        return read(() -> new SubscriptionProperties(
                topic, title(entry), (SubscriptionOptions) options(entry, EntityKind.SUBSCRIPTION)));
    }

    static RuleProperties rule(XmlElement entry) {
        return read(() -> {
            XmlElement rule = Atom.content(entry, RuleXml.ELEMENT_NAME);
            return new RuleProperties(
                    title(entry),
                    RuleXml.readFilter(rule),
                    RuleXml.readAction(rule),
                    rule.child("CreatedAt").map(XmlElement::asInstant).orElse(Instant.EPOCH));
        });
    }

    /** Returns a count of a topic that the SDK has no field for. */
    static long count(XmlElement entry, String name) {
        return read(() -> Atom.content(entry, OptionsXml.elementName(EntityKind.TOPIC))
                .child(name)
                .map(XmlElement::asLong)
                .orElse(0L));
    }

    /** A fault in an answer is the service's, so it must not reach the caller as a wrong argument. */
    static <T> T read(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException e) {
            throw new ServiceBusException("The service's answer cannot be read. " + e.getMessage(), e);
        }
    }

    private static String title(XmlElement entry) {
        return entry.required("title").text();
    }

    /** Leaves a fixed message size unset, as a namespace in this JVM does. */
    private static EntityOptions options(XmlElement entry, EntityKind kind) {
        EntityOptions options = OptionsXml.read(Atom.content(entry, OptionsXml.elementName(kind)), kind);
        Integer kilobytes = EntitySetting.MAX_MESSAGE_SIZE_IN_KILOBYTES.valueIn(options);
        if (kilobytes == null || kilobytes > FIXED_MESSAGE_KILOBYTES) {
            return options;
        }
        EntityOptions.Builder<?> builder = options.toBuilder();
        EntitySetting.MAX_MESSAGE_SIZE_IN_KILOBYTES.set(builder, null);
        return builder.build();
    }
}
