package io.pocketbus.azure.admin;

import static java.util.stream.Collectors.toSet;

import com.azure.messaging.servicebus.administration.models.NamespaceProperties;
import com.azure.messaging.servicebus.administration.models.QueueProperties;
import com.azure.messaging.servicebus.administration.models.QueueRuntimeProperties;
import com.azure.messaging.servicebus.administration.models.SubscriptionProperties;
import com.azure.messaging.servicebus.administration.models.SubscriptionRuntimeProperties;
import com.azure.messaging.servicebus.administration.models.TopicProperties;
import com.azure.messaging.servicebus.administration.models.TopicRuntimeProperties;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** Translates what the SDK reports of entities. The short names of the properties are the SDK's. */
final class IncomingProperties {
    /** What a tier reports that does not let the size be set. */
    private static final long FIXED_MESSAGE_KILOBYTES = 256;

    private IncomingProperties() {}

    static io.pocketbus.admin.QueueProperties queue(QueueProperties sdk, AtomExchange exchange) {
        QueueOptions options = QueueOptions.builder()
                .status(EntityStatus.fromAzureName(sdk.getStatus().toString()))
                .defaultMessageTimeToLive(sdk.getDefaultMessageTimeToLive())
                .autoDeleteOnIdle(sdk.getAutoDeleteOnIdle())
                .enableBatchedOperations(sdk.isBatchedOperationsEnabled())
                .userMetadata(sdk.getUserMetadata())
                .lockDuration(sdk.getLockDuration())
                .maxDeliveryCount(sdk.getMaxDeliveryCount())
                .requiresSession(sdk.isSessionRequired())
                .deadLetteringOnMessageExpiration(sdk.isDeadLetteringOnMessageExpiration())
                .forwardTo(sdk.getForwardTo())
                .forwardDeadLetteredMessagesTo(sdk.getForwardDeadLetteredMessagesTo())
                .maxSizeInMegabytes(sdk.getMaxSizeInMegabytes())
                .maxMessageSizeInKilobytes(messageSize(sdk.getMaxMessageSizeInKilobytes()))
                .requiresDuplicateDetection(sdk.isDuplicateDetectionRequired())
                .emulatorDuplicateDetectionHistoryTimeWindow(sdk.getDuplicateDetectionHistoryTimeWindow())
                .enablePartitioning(sdk.isPartitioningEnabled())
                .enableExpress(flag(exchange.entry(sdk.getName()), "EnableExpress"))
                .authorizationRules(authorizationRules(sdk.getAuthorizationRules()))
                .build();
        return new io.pocketbus.admin.QueueProperties(sdk.getName(), options);
    }

    static io.pocketbus.admin.TopicProperties topic(TopicProperties sdk, AtomExchange exchange) {
        Element entry = exchange.entry(sdk.getName());
        TopicOptions options = TopicOptions.builder()
                .status(EntityStatus.fromAzureName(sdk.getStatus().toString()))
                .defaultMessageTimeToLive(sdk.getDefaultMessageTimeToLive())
                .autoDeleteOnIdle(sdk.getAutoDeleteOnIdle())
                .enableBatchedOperations(sdk.isBatchedOperationsEnabled())
                .userMetadata(sdk.getUserMetadata())
                .maxSizeInMegabytes(sdk.getMaxSizeInMegabytes())
                .maxMessageSizeInKilobytes(messageSize(sdk.getMaxMessageSizeInKilobytes()))
                .requiresDuplicateDetection(sdk.isDuplicateDetectionRequired())
                .emulatorDuplicateDetectionHistoryTimeWindow(sdk.getDuplicateDetectionHistoryTimeWindow())
                .enablePartitioning(sdk.isPartitioningEnabled())
                .enableExpress(flag(entry, "EnableExpress"))
                .authorizationRules(authorizationRules(sdk.getAuthorizationRules()))
                .supportOrdering(sdk.isOrderingSupported())
                .filteringMessagesBeforePublishing(flag(entry, "FilteringMessagesBeforePublishing"))
                .build();
        return new io.pocketbus.admin.TopicProperties(sdk.getName(), options);
    }

    static io.pocketbus.admin.SubscriptionProperties subscription(SubscriptionProperties sdk) {
        SubscriptionOptions options = SubscriptionOptions.builder()
                .status(EntityStatus.fromAzureName(sdk.getStatus().toString()))
                .defaultMessageTimeToLive(sdk.getDefaultMessageTimeToLive())
                .autoDeleteOnIdle(sdk.getAutoDeleteOnIdle())
                .enableBatchedOperations(sdk.isBatchedOperationsEnabled())
                .userMetadata(sdk.getUserMetadata())
                .lockDuration(sdk.getLockDuration())
                .maxDeliveryCount(sdk.getMaxDeliveryCount())
                .requiresSession(sdk.isSessionRequired())
                .deadLetteringOnMessageExpiration(sdk.isDeadLetteringOnMessageExpiration())
                .forwardTo(sdk.getForwardTo())
                .forwardDeadLetteredMessagesTo(sdk.getForwardDeadLetteredMessagesTo())
                .deadLetteringOnFilterEvaluationExceptions(sdk.isDeadLetteringOnFilterEvaluationExceptions())
                .build();
        return new io.pocketbus.admin.SubscriptionProperties(sdk.getTopicName(), sdk.getSubscriptionName(), options);
    }

    static io.pocketbus.admin.QueueRuntimeProperties runtime(QueueRuntimeProperties sdk) {
        return new io.pocketbus.admin.QueueRuntimeProperties(
                sdk.getName(),
                sdk.getTotalMessageCount(),
                sdk.getActiveMessageCount(),
                sdk.getDeadLetterMessageCount(),
                sdk.getScheduledMessageCount(),
                sdk.getTransferMessageCount(),
                sdk.getTransferDeadLetterMessageCount(),
                sdk.getSizeInBytes(),
                instant(sdk.getCreatedAt()),
                instant(sdk.getUpdatedAt()),
                instant(sdk.getAccessedAt()));
    }

    static io.pocketbus.admin.TopicRuntimeProperties runtime(TopicRuntimeProperties sdk, AtomExchange exchange) {
        Element entry = exchange.entry(sdk.getName());
        return new io.pocketbus.admin.TopicRuntimeProperties(
                sdk.getName(),
                sdk.getSubscriptionCount(),
                sdk.getScheduledMessageCount(),
                sdk.getSizeInBytes(),
                count(entry, "SqlFilterCount"),
                count(entry, "CorrelationFilterCount"),
                instant(sdk.getCreatedAt()),
                instant(sdk.getUpdatedAt()),
                instant(sdk.getAccessedAt()));
    }

    static io.pocketbus.admin.SubscriptionRuntimeProperties runtime(SubscriptionRuntimeProperties sdk) {
        return new io.pocketbus.admin.SubscriptionRuntimeProperties(
                sdk.getTopicName(),
                sdk.getSubscriptionName(),
                sdk.getTotalMessageCount(),
                sdk.getActiveMessageCount(),
                sdk.getDeadLetterMessageCount(),
                sdk.getTransferMessageCount(),
                sdk.getTransferDeadLetterMessageCount(),
                instant(sdk.getCreatedAt()),
                instant(sdk.getUpdatedAt()),
                instant(sdk.getAccessedAt()));
    }

    static io.pocketbus.admin.NamespaceProperties namespace(NamespaceProperties sdk) {
        return new io.pocketbus.admin.NamespaceProperties(
                sdk.getName(),
                sdk.getAlias(),
                String.valueOf(sdk.getMessagingSku()),
                Objects.requireNonNullElse(sdk.getMessagingUnits(), 0),
                String.valueOf(sdk.getNamespaceType()),
                instant(sdk.getCreatedTime()),
                instant(sdk.getModifiedTime()));
    }

    /** Leaves a fixed size unset, as options that named it would be refused when they came back in an update. */
    private static @Nullable Integer messageSize(long kilobytes) {
        return kilobytes <= FIXED_MESSAGE_KILOBYTES ? null : (int) kilobytes;
    }

    private static List<AuthorizationRule> authorizationRules(
            List<com.azure.messaging.servicebus.administration.models.AuthorizationRule> rules) {
        return rules.stream()
                .map(rule -> new AuthorizationRule(
                        rule.getKeyName(),
                        rule.getPrimaryKey(),
                        rule.getSecondaryKey(),
                        Arrays.stream(AuthorizationRule.Right.values())
                                .filter(right -> rule.getAccessRights().contains(OutgoingOptions.RIGHTS.get(right)))
                                .collect(toSet())))
                .toList();
    }

    private static boolean flag(Element entry, String name) {
        return Boolean.parseBoolean(AtomExchange.text(entry, name));
    }

    private static long count(Element entry, String name) {
        String text = AtomExchange.text(entry, name);
        return text == null ? 0 : Long.parseLong(text);
    }

    /** The answer to a creation leaves some times out. */
    private static Instant instant(@Nullable OffsetDateTime time) {
        return time == null ? Instant.EPOCH : time.toInstant();
    }
}
