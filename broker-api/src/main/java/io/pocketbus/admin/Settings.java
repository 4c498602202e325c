package io.pocketbus.admin;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The value of every setting, starting at Azure's default.
 *
 * <p>A queue shares some settings with topics and others with subscriptions, which single inheritance cannot
 * express. So the accessors are default methods of sealed interfaces, and they all reach this one class. A builder
 * changes its own instance; options hold a copy that nothing changes.
 */
final class Settings implements Cloneable {
    EntityStatus status = EntityStatus.ACTIVE;
    Duration defaultMessageTimeToLive = EntityOptions.UNLIMITED;
    Duration autoDeleteOnIdle = EntityOptions.UNLIMITED;
    boolean enableBatchedOperations = true;

    @Nullable
    String userMetadata;

    Duration lockDuration = Duration.ofMinutes(1);
    int maxDeliveryCount = 10;
    boolean requiresSession;
    boolean deadLetteringOnMessageExpiration;

    @Nullable
    String forwardTo;

    @Nullable
    String forwardDeadLetteredMessagesTo;

    long maxSizeInMegabytes = 1024;

    @Nullable
    Integer maxMessageSizeInKilobytes;

    boolean requiresDuplicateDetection;
    Duration duplicateDetectionHistoryTimeWindow = Duration.ofMinutes(10);
    boolean enablePartitioning;
    boolean enableExpress;
    List<AuthorizationRule> authorizationRules = List.of();

    boolean supportOrdering;
    boolean filteringMessagesBeforePublishing;

    @Nullable
    Boolean deadLetteringOnFilterEvaluationExceptions;

    static Settings of(EntityOptions options) {
        return ((SettingsHolder) options).settings;
    }

    static Settings of(EntityOptions.Builder<?> builder) {
        return ((SettingsHolder) builder).settings;
    }

    Map<String, @Nullable Object> byName() {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        values.put("status", status);
        values.put("defaultMessageTimeToLive", defaultMessageTimeToLive);
        values.put("autoDeleteOnIdle", autoDeleteOnIdle);
        values.put("enableBatchedOperations", enableBatchedOperations);
        values.put("userMetadata", userMetadata);
        values.put("lockDuration", lockDuration);
        values.put("maxDeliveryCount", maxDeliveryCount);
        values.put("requiresSession", requiresSession);
        values.put("deadLetteringOnMessageExpiration", deadLetteringOnMessageExpiration);
        values.put("forwardTo", forwardTo);
        values.put("forwardDeadLetteredMessagesTo", forwardDeadLetteredMessagesTo);
        values.put("maxSizeInMegabytes", maxSizeInMegabytes);
        values.put("maxMessageSizeInKilobytes", maxMessageSizeInKilobytes);
        values.put("requiresDuplicateDetection", requiresDuplicateDetection);
        values.put("duplicateDetectionHistoryTimeWindow", duplicateDetectionHistoryTimeWindow);
        values.put("enablePartitioning", enablePartitioning);
        values.put("enableExpress", enableExpress);
        values.put("authorizationRules", authorizationRules);
        values.put("supportOrdering", supportOrdering);
        values.put("filteringMessagesBeforePublishing", filteringMessagesBeforePublishing);
        values.put("deadLetteringOnFilterEvaluationExceptions", deadLetteringOnFilterEvaluationExceptions);
        return values;
    }

    @Override
    public Settings clone() {
        try {
            return (Settings) super.clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
