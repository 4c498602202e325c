package io.pocketbus.amqp.http;

import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.NamespaceProperties;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Describes entities with every setting and count, since the SDKs read both from the same entry. */
final class EntityEntries {
    private static final String COUNTS = "http://schemas.microsoft.com/netservices/2011/06/servicebus";

    private final ServiceBusAdministrationClient admin;
    private final AtomWriter atom;

    EntityEntries(ServiceBusAdministrationClient admin, AtomWriter atom) {
        this.admin = admin;
        this.atom = atom;
    }

    Entry queue(QueueProperties queue) {
        QueueRuntimeProperties now = admin.getQueueRuntimeProperties(queue.name());
        return new Entry(queue.name(), queue.name(), now.createdAt(), now.updatedAt(), "QueueDescription", xml -> {
            writeReceivable(queue.options(), xml);
            writeSendable(queue.options(), xml);
            writeCommon(queue.options(), xml);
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
            writeSendable(topic.options(), xml);
            writeCommon(topic.options(), xml);
            xml.value("SupportOrdering", topic.options().supportOrdering())
                    .value("FilteringMessagesBeforePublishing", topic.options().filteringMessagesBeforePublishing())
                    .value("EnableSubscriptionPartitioning", false)
                    .value("SizeInBytes", now.sizeInBytes())
                    .value("SubscriptionCount", now.subscriptionCount());
            writeTimes(now.createdAt(), now.updatedAt(), now.accessedAt(), xml);
            new Counts(0, 0, now.scheduledMessageCount(), 0, 0).write(xml);
        });
    }

    Entry subscription(SubscriptionProperties subscription) {
        String name = subscription.name();
        SubscriptionRuntimeProperties now = admin.getSubscriptionRuntimeProperties(subscription.topicName(), name);
        String path = subscription.topicName() + "/Subscriptions/" + name;
        return new Entry(path, name, now.createdAt(), now.updatedAt(), "SubscriptionDescription", xml -> {
            writeReceivable(subscription.options(), xml);
            writeCommon(subscription.options(), xml);
            xml.value(
                            "DeadLetteringOnFilterEvaluationExceptions",
                            subscription.options().deadLetteringOnFilterEvaluationExceptions())
                    .value("MessageCount", now.totalMessageCount());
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

    private static void writeCommon(EntityOptions options, XmlWriter xml) {
        xml.value("DefaultMessageTimeToLive", options.defaultMessageTimeToLive())
                .value("EnableBatchedOperations", options.enableBatchedOperations())
                .value("Status", options.status().azureName())
                .value("UserMetadata", options.userMetadata())
                .value("AutoDeleteOnIdle", options.autoDeleteOnIdle())
                .value("EntityAvailabilityStatus", "Available");
    }

    private void writeReceivable(ReceivableOptions options, XmlWriter xml) {
        xml.value("LockDuration", options.lockDuration())
                .value("RequiresSession", options.requiresSession())
                .value("DeadLetteringOnMessageExpiration", options.deadLetteringOnMessageExpiration())
                .value("MaxDeliveryCount", options.maxDeliveryCount())
                .value("ForwardTo", urlOf(options.forwardTo()))
                .value("ForwardDeadLetteredMessagesTo", urlOf(options.forwardDeadLetteredMessagesTo()));
    }

    private @Nullable String urlOf(@Nullable String entity) {
        return entity == null ? null : atom.urlOf(entity);
    }

    private static void writeSendable(SendableOptions options, XmlWriter xml) {
        xml.value("MaxSizeInMegabytes", options.maxSizeInMegabytes())
                .value("MaxMessageSizeInKilobytes", options.maxMessageSizeInKilobytes())
                .value("RequiresDuplicateDetection", options.requiresDuplicateDetection())
                .value("DuplicateDetectionHistoryTimeWindow", options.duplicateDetectionHistoryTimeWindow())
                .value("EnablePartitioning", options.enablePartitioning())
                .value("EnableExpress", options.enableExpress())
                .value("IsAnonymousAccessible", false)
                .open("AuthorizationRules");
        options.authorizationRules().forEach(rule -> write(rule, xml));
        xml.close();
    }

    private static void write(AuthorizationRule rule, XmlWriter xml) {
        xml.open("AuthorizationRule", "i:type", "SharedAccessAuthorizationRule")
                .value("ClaimType", "SharedAccessKey")
                .value("ClaimValue", "None")
                .open("Rights");
        rule.rights().stream()
                .sorted()
                .forEach(right -> xml.value(
                        "AccessRights",
                        switch (right) {
                            case MANAGE -> "Manage";
                            case SEND -> "Send";
                            case LISTEN -> "Listen";
                        }));
        xml.close()
                .value("KeyName", rule.keyName())
                .value("PrimaryKey", rule.primaryKey())
                .value("SecondaryKey", rule.secondaryKey())
                .close();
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
