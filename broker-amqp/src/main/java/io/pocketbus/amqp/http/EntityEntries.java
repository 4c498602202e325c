package io.pocketbus.amqp.http;

import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.NamespaceProperties;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.spi.atom.OptionsXml;
import io.pocketbus.spi.atom.RuleXml;
import io.pocketbus.spi.atom.XmlWriter;
import java.time.Instant;

/** Describes entities with every setting and count, since the SDKs read both from the same entry. */
final class EntityEntries {
    private static final String COUNTS = "http://schemas.microsoft.com/netservices/2011/06/servicebus";
    private static final String FIRST_VERSION_WITH_FILTER_COUNTS = "2024-05";

    private final ServiceBusAdministrationClient admin;
    private final AtomWriter atom;
    private final boolean countsFilters;

    EntityEntries(ServiceBusAdministrationClient admin, AtomWriter atom, String apiVersion) {
        this.admin = admin;
        this.atom = atom;
        this.countsFilters = apiVersion.compareTo(FIRST_VERSION_WITH_FILTER_COUNTS) >= 0;
    }

    Entry queue(QueueProperties queue) {
        QueueRuntimeProperties now = admin.getQueueRuntimeProperties(queue.name());
        return new Entry(queue.name(), queue.name(), now.createdAt(), now.updatedAt(), "QueueDescription", xml -> {
            writeSettings(queue.options(), xml);
            xml.value("SupportOrdering", !queue.options().enablePartitioning())
                    .value("SizeInBytes", now.sizeInBytes())
                    .value("MessageCount", now.totalMessageCount());
            writeTimes(now.createdAt(), now.updatedAt(), now.accessedAt(), xml);
            new Counts(
                            now.activeMessageCount(),
                            now.deadLetterMessageCount(),
                            now.scheduledMessageCount(),
                            now.transferMessageCount(),
                            now.transferDeadLetterMessageCount())
                    .write(xml);
        });
    }

    Entry topic(TopicProperties topic) {
        TopicRuntimeProperties now = admin.getTopicRuntimeProperties(topic.name());
        return new Entry(topic.name(), topic.name(), now.createdAt(), now.updatedAt(), "TopicDescription", xml -> {
            writeSettings(topic.options(), xml);
            xml.value("EnableSubscriptionPartitioning", false)
                    .value("SizeInBytes", now.sizeInBytes())
                    .value("SubscriptionCount", now.subscriptionCount());
            if (countsFilters) {
                xml.value("SqlFilterCount", now.sqlFilterCount())
                        .value("CorrelationFilterCount", now.correlationFilterCount());
            }
            writeTimes(now.createdAt(), now.updatedAt(), now.accessedAt(), xml);
            new Counts(0, 0, now.scheduledMessageCount(), 0, 0).write(xml);
        });
    }

    Entry subscription(SubscriptionProperties subscription) {
        String name = subscription.name();
        SubscriptionRuntimeProperties now = admin.getSubscriptionRuntimeProperties(subscription.topicName(), name);
        String path = subscription.topicName() + "/Subscriptions/" + name;
        return new Entry(path, name, now.createdAt(), now.updatedAt(), "SubscriptionDescription", xml -> {
            writeSettings(subscription.options(), xml);
            xml.value("MessageCount", now.totalMessageCount());
            writeTimes(now.createdAt(), now.updatedAt(), now.accessedAt(), xml);
            new Counts(
                            now.activeMessageCount(),
                            now.deadLetterMessageCount(),
                            0,
                            now.transferMessageCount(),
                            now.transferDeadLetterMessageCount())
                    .write(xml);
        });
    }

    Entry namespace() {
        NamespaceProperties it = admin.getNamespaceProperties();
        return new Entry("$namespaceinfo", it.name(), it.createdAt(), it.modifiedAt(), "NamespaceInfo", xml -> {
            xml.value("Alias", it.alias())
                    .value("CreatedTime", it.createdAt())
                    .value("MessagingSKU", it.messagingSku())
                    .value("MessagingUnits", it.messagingUnits())
                    .value("ModifiedTime", it.modifiedAt())
                    .value("Name", it.name())
                    .value("NamespaceType", it.namespaceType());
        });
    }

    static Entry rule(String topic, String subscription, RuleProperties rule) {
        String path = topic + "/Subscriptions/" + subscription + "/Rules/" + rule.name();
        return new Entry(path, rule.name(), rule.createdAt(), rule.createdAt(), RuleXml.ELEMENT_NAME, xml -> {
            RuleXml.write(rule.filter(), rule.action(), xml);
            xml.value("CreatedAt", rule.createdAt()).value("Name", rule.name());
        });
    }

    private void writeSettings(EntityOptions options, XmlWriter xml) {
        EntityKind.of(options).settings().forEach(setting -> OptionsXml.write(setting, options, atom::urlOf, xml));
        xml.value("EntityAvailabilityStatus", "Available");
        if (options instanceof SendableOptions) {
            xml.value("IsAnonymousAccessible", false);
        }
    }

    private static void writeTimes(Instant created, Instant updated, Instant accessed, XmlWriter xml) {
        xml.value("CreatedAt", created).value("UpdatedAt", updated).value("AccessedAt", accessed);
    }

    private record Counts(long active, long deadLetter, long scheduled, long transfer, long transferDeadLetter) {
        void write(XmlWriter xml) {
            xml.open("CountDetails", "xmlns:d2p1", COUNTS)
                    .value("d2p1:ActiveMessageCount", active)
                    .value("d2p1:DeadLetterMessageCount", deadLetter)
                    .value("d2p1:ScheduledMessageCount", scheduled)
                    .value("d2p1:TransferMessageCount", transfer)
                    .value("d2p1:TransferDeadLetterMessageCount", transferDeadLetter)
                    .close();
        }
    }
}
