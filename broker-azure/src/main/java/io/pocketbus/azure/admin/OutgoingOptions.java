package io.pocketbus.azure.admin;

import static java.util.Objects.requireNonNullElse;

import com.azure.messaging.servicebus.administration.models.AccessRights;
import com.azure.messaging.servicebus.administration.models.CreateQueueOptions;
import com.azure.messaging.servicebus.administration.models.CreateSubscriptionOptions;
import com.azure.messaging.servicebus.administration.models.CreateTopicOptions;
import com.azure.messaging.servicebus.administration.models.EntityStatus;
import com.azure.messaging.servicebus.administration.models.SharedAccessAuthorizationRule;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.util.List;
import java.util.Map;
import org.w3c.dom.Element;

/** Translates an entity's settings for the SDK. */
final class OutgoingOptions {
    static final Map<AuthorizationRule.Right, AccessRights> RIGHTS = Map.of(
            AuthorizationRule.Right.MANAGE, AccessRights.MANAGE,
            AuthorizationRule.Right.SEND, AccessRights.SEND,
            AuthorizationRule.Right.LISTEN, AccessRights.LISTEN);

    private OutgoingOptions() {}

    static CreateQueueOptions queue(QueueOptions options, AtomExchange exchange) {
        CreateQueueOptions sdk = new CreateQueueOptions()
                .setStatus(EntityStatus.fromString(options.status().azureName()))
                .setDefaultMessageTimeToLive(options.defaultMessageTimeToLive())
                .setAutoDeleteOnIdle(options.autoDeleteOnIdle())
                .setBatchedOperationsEnabled(options.enableBatchedOperations())
                .setUserMetadata(options.userMetadata())
                .setLockDuration(options.lockDuration())
                .setMaxDeliveryCount(options.maxDeliveryCount())
                .setSessionRequired(options.requiresSession())
                .setDeadLetteringOnMessageExpiration(options.deadLetteringOnMessageExpiration())
                .setForwardTo(options.forwardTo())
                .setForwardDeadLetteredMessagesTo(options.forwardDeadLetteredMessagesTo())
                .setMaxSizeInMegabytes((int) Math.min(options.maxSizeInMegabytes(), Integer.MAX_VALUE))
                .setMaxMessageSizeInKilobytes(requireNonNullElse(options.maxMessageSizeInKilobytes(), 0))
                .setDuplicateDetectionRequired(options.requiresDuplicateDetection())
                .setDuplicateDetectionHistoryTimeWindow(options.duplicateDetectionHistoryTimeWindow())
                .setPartitioningEnabled(options.enablePartitioning());
        sdk.getAuthorizationRules().addAll(authorizationRules(options));
        addExpress(options, exchange);
        return sdk;
    }

    static CreateTopicOptions topic(TopicOptions options, AtomExchange exchange) {
        CreateTopicOptions sdk = new CreateTopicOptions()
                .setStatus(EntityStatus.fromString(options.status().azureName()))
                .setDefaultMessageTimeToLive(options.defaultMessageTimeToLive())
                .setAutoDeleteOnIdle(options.autoDeleteOnIdle())
                .setBatchedOperationsEnabled(options.enableBatchedOperations())
                .setUserMetadata(options.userMetadata())
                .setMaxSizeInMegabytes(options.maxSizeInMegabytes())
                .setMaxMessageSizeInKilobytes(requireNonNullElse(options.maxMessageSizeInKilobytes(), 0))
                .setDuplicateDetectionRequired(options.requiresDuplicateDetection())
                .setDuplicateDetectionHistoryTimeWindow(options.duplicateDetectionHistoryTimeWindow())
                .setPartitioningEnabled(options.enablePartitioning())
                .setOrderingSupported(options.supportOrdering());
        sdk.getAuthorizationRules().addAll(authorizationRules(options));
        addExpress(options, exchange);
        if (options.filteringMessagesBeforePublishing()) {
            addFlag("FilteringMessagesBeforePublishing", "EnableBatchedOperations", exchange);
        }
        return sdk;
    }

    static CreateSubscriptionOptions subscription(SubscriptionOptions options, AtomExchange exchange) {
        Boolean onFilterFailure = options.deadLetteringOnFilterEvaluationExceptions();
        if (onFilterFailure == null) {
            // The SDK always sends a value, where the namespace is to choose.
            exchange.beforeSending(
                    description -> AtomExchange.all(description, "DeadLetteringOnFilterEvaluationExceptions")
                            .forEach(description::removeChild));
        }
        return new CreateSubscriptionOptions()
                .setStatus(EntityStatus.fromString(options.status().azureName()))
                .setDefaultMessageTimeToLive(options.defaultMessageTimeToLive())
                .setAutoDeleteOnIdle(options.autoDeleteOnIdle())
                .setBatchedOperationsEnabled(options.enableBatchedOperations())
                .setUserMetadata(options.userMetadata())
                .setLockDuration(options.lockDuration())
                .setMaxDeliveryCount(options.maxDeliveryCount())
                .setSessionRequired(options.requiresSession())
                .setDeadLetteringOnMessageExpiration(options.deadLetteringOnMessageExpiration())
                .setForwardTo(options.forwardTo())
                .setForwardDeadLetteredMessagesTo(options.forwardDeadLetteredMessagesTo())
                .setEnableDeadLetteringOnFilterEvaluationExceptions(Boolean.TRUE.equals(onFilterFailure));
    }

    private static void addExpress(SendableOptions options, AtomExchange exchange) {
        if (options.enableExpress()) {
            addFlag("EnableExpress", "EnablePartitioning", exchange);
        }
    }

    /** The service reads a description's elements in a fixed order. */
    private static void addFlag(String name, String after, AtomExchange exchange) {
        exchange.beforeSending(description -> {
            Element flag = description.getOwnerDocument().createElementNS(description.getNamespaceURI(), name);
            flag.setTextContent("true");
            description.insertBefore(
                    flag, AtomExchange.all(description, after).get(0).getNextSibling());
        });
    }

    /** The SDK makes up the keys that a rule leaves out. */
    private static List<SharedAccessAuthorizationRule> authorizationRules(SendableOptions options) {
        return options.authorizationRules().stream()
                .map(rule -> {
                    var sdk = new SharedAccessAuthorizationRule(
                            rule.keyName(),
                            rule.rights().stream().sorted().map(RIGHTS::get).toList());
                    if (rule.primaryKey() != null) {
                        sdk.setPrimaryKey(rule.primaryKey());
                    }
                    return rule.secondaryKey() == null ? sdk : sdk.setSecondaryKey(rule.secondaryKey());
                })
                .toList();
    }
}
