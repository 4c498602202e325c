package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One key of an entity's {@code Properties}: how it is read into a builder, and what is written for some options.
 *
 * @param <B> the builders that take it
 * @param <O> the options that have it
 */
record Setting<B, O>(Key key, BiFunction<B, JsonNode, ?> reader, Function<O, @Nullable Object> getter) {
    static final List<Setting<EntityOptions.Builder<?>, EntityOptions>> OF_EVERY_ENTITY = List.of(
            new Setting<>(
                    Key.DEFAULT_MESSAGE_TIME_TO_LIVE,
                    (b, v) -> b.defaultMessageTimeToLive(Values.duration(v)),
                    EntityOptions::defaultMessageTimeToLive),
            new Setting<>(
                    Key.AUTO_DELETE_ON_IDLE,
                    (b, v) -> b.autoDeleteOnIdle(Values.duration(v)),
                    EntityOptions::autoDeleteOnIdle),
            new Setting<>(
                    Key.STATUS,
                    (b, v) -> b.status(EntityStatus.fromAzureName(Values.text(v))),
                    o -> o.status().azureName()),
            new Setting<>(
                    Key.ENABLE_BATCHED_OPERATIONS,
                    (b, v) -> b.enableBatchedOperations(Values.flag(v)),
                    EntityOptions::enableBatchedOperations),
            new Setting<>(Key.USER_METADATA, (b, v) -> b.userMetadata(Values.text(v)), EntityOptions::userMetadata));

    static final List<Setting<ReceivableOptions.Builder<?>, ReceivableOptions>> OF_RECEIVABLES = List.of(
            new Setting<>(
                    Key.LOCK_DURATION, (b, v) -> b.lockDuration(Values.duration(v)), ReceivableOptions::lockDuration),
            new Setting<>(
                    Key.MAX_DELIVERY_COUNT,
                    (b, v) -> b.maxDeliveryCount(Values.integer(v)),
                    ReceivableOptions::maxDeliveryCount),
            new Setting<>(
                    Key.REQUIRES_SESSION,
                    (b, v) -> b.requiresSession(Values.flag(v)),
                    ReceivableOptions::requiresSession),
            new Setting<>(
                    Key.DEAD_LETTERING_ON_MESSAGE_EXPIRATION,
                    (b, v) -> b.deadLetteringOnMessageExpiration(Values.flag(v)),
                    ReceivableOptions::deadLetteringOnMessageExpiration),
            new Setting<>(Key.FORWARD_TO, (b, v) -> b.forwardTo(Values.text(v)), ReceivableOptions::forwardTo),
            new Setting<>(
                    Key.FORWARD_DEAD_LETTERED_MESSAGES_TO,
                    (b, v) -> b.forwardDeadLetteredMessagesTo(Values.text(v)),
                    ReceivableOptions::forwardDeadLetteredMessagesTo));

    static final List<Setting<SendableOptions.Builder<?>, SendableOptions>> OF_SENDABLES = List.of(
            new Setting<>(
                    Key.REQUIRES_DUPLICATE_DETECTION,
                    (b, v) -> b.requiresDuplicateDetection(Values.flag(v)),
                    SendableOptions::requiresDuplicateDetection),
            new Setting<>(
                    Key.DUPLICATE_DETECTION_HISTORY_TIME_WINDOW,
                    (b, v) -> b.emulatorDuplicateDetectionHistoryTimeWindow(Values.duration(v)),
                    SendableOptions::duplicateDetectionHistoryTimeWindow),
            new Setting<>(
                    Key.MAX_SIZE_IN_MEGABYTES,
                    (b, v) -> b.maxSizeInMegabytes(Values.integer(v)),
                    SendableOptions::maxSizeInMegabytes),
            new Setting<>(
                    Key.MAX_MESSAGE_SIZE_IN_KILOBYTES,
                    (b, v) -> b.maxMessageSizeInKilobytes(Values.integer(v)),
                    SendableOptions::maxMessageSizeInKilobytes),
            new Setting<>(
                    Key.ENABLE_PARTITIONING,
                    (b, v) -> b.enablePartitioning(Values.flag(v)),
                    SendableOptions::enablePartitioning),
            new Setting<>(
                    Key.ENABLE_EXPRESS, (b, v) -> b.enableExpress(Values.flag(v)), SendableOptions::enableExpress));

    static final List<Setting<TopicOptions.Builder, TopicOptions>> OF_TOPICS = List.of(
            new Setting<>(
                    Key.SUPPORT_ORDERING, (b, v) -> b.supportOrdering(Values.flag(v)), TopicOptions::supportOrdering),
            new Setting<>(
                    Key.FILTERING_MESSAGES_BEFORE_PUBLISHING,
                    (b, v) -> b.filteringMessagesBeforePublishing(Values.flag(v)),
                    TopicOptions::filteringMessagesBeforePublishing));

    static final List<Setting<SubscriptionOptions.Builder, SubscriptionOptions>> OF_SUBSCRIPTIONS =
            List.of(new Setting<>(
                    Key.DEAD_LETTERING_ON_FILTER_EVALUATION_EXCEPTIONS,
                    (b, v) -> b.deadLetteringOnFilterEvaluationExceptions(Values.flag(v)),
                    SubscriptionOptions::deadLetteringOnFilterEvaluationExceptions));

    /** Returns the value as the file holds it, which is JSON's null if it is unset. */
    JsonNode write(O options) {
        Object value = getter.apply(options);
        return ConfigJson.tree(value instanceof Duration duration ? Values.spell(duration) : value);
    }
}
