package io.pocketbus.azure.admin;

import com.azure.messaging.servicebus.administration.models.NamespaceProperties;
import com.azure.messaging.servicebus.administration.models.QueueRuntimeProperties;
import com.azure.messaging.servicebus.administration.models.SubscriptionRuntimeProperties;
import com.azure.messaging.servicebus.administration.models.TopicRuntimeProperties;
import io.pocketbus.spi.atom.XmlElement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates the counts and times that the SDK reports. The short names of the properties are the SDK's. */
final class RuntimeProperties {
    private RuntimeProperties() {}

    static io.pocketbus.admin.QueueRuntimeProperties of(QueueRuntimeProperties sdk) {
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

    static io.pocketbus.admin.TopicRuntimeProperties of(TopicRuntimeProperties sdk, AtomExchange exchange) {
        XmlElement entry = exchange.entry(sdk.getName());
        return new io.pocketbus.admin.TopicRuntimeProperties(
                sdk.getName(),
                sdk.getSubscriptionCount(),
                sdk.getScheduledMessageCount(),
                sdk.getSizeInBytes(),
                Answers.count(entry, "SqlFilterCount"),
                Answers.count(entry, "CorrelationFilterCount"),
                instant(sdk.getCreatedAt()),
                instant(sdk.getUpdatedAt()),
                instant(sdk.getAccessedAt()));
    }

    static io.pocketbus.admin.SubscriptionRuntimeProperties of(SubscriptionRuntimeProperties sdk) {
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

    /** The answer to a creation leaves some times out. */
    private static Instant instant(@Nullable OffsetDateTime time) {
        return time == null ? Instant.EPOCH : time.toInstant();
    }
}
