package io.pocketbus.admin;

import io.pocketbus.spi.IsoDurations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a queue, topic or subscription, for tools that treat all settings alike. This is the one table of
 * them: {@code Config.json}, the HTTP API, storage and the explorer all walk {@link EntityKind#settings()}.
 *
 * @param <T> the type of its value
 */
public final class EntitySetting<T> {
    /** What a setting holds. */
    public enum Type {
        /** A {@code Boolean}. */
        FLAG("true or false"),
        /** An {@code Integer}. */
        INT("a whole number of 32 bits"),
        /** A {@code Long}. */
        LONG("a whole number of 64 bits"),
        /** A {@code Duration}, whose text is ISO 8601's. */
        DURATION("a duration such as PT30S"),
        /** A {@code String}. */
        TEXT("text"),
        /** A {@code String} that names a queue or topic. */
        ENTITY_NAME("the name or URL of a queue or topic"),
        /** An {@link EntityStatus}, whose text is Azure's spelling. */
        STATUS("Active, Disabled, SendDisabled or ReceiveDisabled"),
        /** A list of {@link AuthorizationRule}s. They hold secrets, and have no text. */
        AUTHORIZATION_RULES("a list of authorization rules, which have no text");

        private final String description;

        Type(String description) {
            this.description = description;
        }

        private Object parse(String text) {
            return switch (this) {
                case FLAG ->
                    switch (text.strip()) {
                        case "true", "1" -> true;
                        case "false", "0" -> false;
                        default -> throw new IllegalArgumentException(text);
                    };
                case INT -> Integer.valueOf(text.strip());
                case LONG -> Long.valueOf(text.strip());
                case DURATION -> IsoDurations.parse(text.strip());
                case TEXT, ENTITY_NAME -> text;
                case STATUS -> EntityStatus.fromAzureName(text.strip());
                case AUTHORIZATION_RULES -> throw new IllegalArgumentException(text);
            };
        }
    }

    /** Refuses a value that is out of range, or returns the value to keep. */
    private interface Check<T> {
        @Nullable
        T apply(String setting, T value);
    }

    /** Each setting adds itself, and its place here is its place in {@link Settings}. */
    static final List<EntitySetting<?>> ALL = new ArrayList<>();

    /** See {@link EntityOptions#status}. */
    public static final EntitySetting<EntityStatus> STATUS =
            new EntitySetting<>("status", Type.STATUS, EntityStatus.ACTIVE);

    /** See {@link EntityOptions#defaultMessageTimeToLive}. */
    public static final EntitySetting<Duration> DEFAULT_MESSAGE_TIME_TO_LIVE = new EntitySetting<>(
            "defaultMessageTimeToLive", Type.DURATION, EntityOptions.UNLIMITED, SettingChecks::timeToLive);

    /** See {@link EntityOptions#autoDeleteOnIdle}. */
    public static final EntitySetting<Duration> AUTO_DELETE_ON_IDLE =
            new EntitySetting<>("autoDeleteOnIdle", Type.DURATION, EntityOptions.UNLIMITED, SettingChecks::idleTime);

    /** See {@link EntityOptions#enableBatchedOperations}. */
    public static final EntitySetting<Boolean> ENABLE_BATCHED_OPERATIONS =
            new EntitySetting<>("enableBatchedOperations", Type.FLAG, true);

    /** See {@link EntityOptions#userMetadata}. */
    public static final EntitySetting<String> USER_METADATA =
            new EntitySetting<>("userMetadata", Type.TEXT, null, SettingChecks::userMetadata);

    /** See {@link ReceivableOptions#lockDuration}. */
    public static final EntitySetting<Duration> LOCK_DURATION =
            new EntitySetting<>("lockDuration", Type.DURATION, Duration.ofMinutes(1), SettingChecks::lockDuration);

    /** See {@link ReceivableOptions#maxDeliveryCount}. */
    public static final EntitySetting<Integer> MAX_DELIVERY_COUNT =
            new EntitySetting<>("maxDeliveryCount", Type.INT, 10, SettingChecks::maxDeliveryCount);

    /** See {@link ReceivableOptions#requiresSession}. */
    public static final EntitySetting<Boolean> REQUIRES_SESSION =
            new EntitySetting<>("requiresSession", Type.FLAG, false);

    /** See {@link ReceivableOptions#deadLetteringOnMessageExpiration}. */
    public static final EntitySetting<Boolean> DEAD_LETTERING_ON_MESSAGE_EXPIRATION =
            new EntitySetting<>("deadLetteringOnMessageExpiration", Type.FLAG, false);

    /** See {@link ReceivableOptions#forwardTo}. */
    public static final EntitySetting<String> FORWARD_TO =
            new EntitySetting<>("forwardTo", Type.ENTITY_NAME, null, SettingChecks::forwardTarget);

    /** See {@link ReceivableOptions#forwardDeadLetteredMessagesTo}. */
    public static final EntitySetting<String> FORWARD_DEAD_LETTERED_MESSAGES_TO =
            new EntitySetting<>("forwardDeadLetteredMessagesTo", Type.ENTITY_NAME, null, SettingChecks::forwardTarget);

    /** See {@link SendableOptions#maxSizeInMegabytes}. */
    public static final EntitySetting<Long> MAX_SIZE_IN_MEGABYTES =
            new EntitySetting<>("maxSizeInMegabytes", Type.LONG, 1024L, SettingChecks::positive);

    /** See {@link SendableOptions#maxMessageSizeInKilobytes}. */
    public static final EntitySetting<Integer> MAX_MESSAGE_SIZE_IN_KILOBYTES =
            new EntitySetting<>("maxMessageSizeInKilobytes", Type.INT, null, SettingChecks::positive);

    /** See {@link SendableOptions#requiresDuplicateDetection}. */
    public static final EntitySetting<Boolean> REQUIRES_DUPLICATE_DETECTION =
            new EntitySetting<>("requiresDuplicateDetection", Type.FLAG, false);

    /** See {@link SendableOptions#duplicateDetectionHistoryTimeWindow}. It takes the emulator's range, from 5 seconds. */
    public static final EntitySetting<Duration> DUPLICATE_DETECTION_HISTORY_TIME_WINDOW = new EntitySetting<>(
            "duplicateDetectionHistoryTimeWindow",
            Type.DURATION,
            Duration.ofMinutes(10),
            SettingChecks::emulatorWindow);

    /** See {@link SendableOptions#enablePartitioning}. */
    public static final EntitySetting<Boolean> ENABLE_PARTITIONING =
            new EntitySetting<>("enablePartitioning", Type.FLAG, false);

    /** See {@link SendableOptions#enableExpress}. */
    public static final EntitySetting<Boolean> ENABLE_EXPRESS = new EntitySetting<>("enableExpress", Type.FLAG, false);

    /** See {@link SendableOptions#authorizationRules}. */
    public static final EntitySetting<List<AuthorizationRule>> AUTHORIZATION_RULES = new EntitySetting<>(
            "authorizationRules", Type.AUTHORIZATION_RULES, List.of(), SettingChecks::authorizationRules);

    /** See {@link QueueOptions#maxMessageCount}. It is the one setting that Azure does not have. */
    public static final EntitySetting<Long> MAX_MESSAGE_COUNT =
            new EntitySetting<>("maxMessageCount", Type.LONG, null, SettingChecks::positive);

    /** See {@link TopicOptions#supportOrdering}. */
    public static final EntitySetting<Boolean> SUPPORT_ORDERING =
            new EntitySetting<>("supportOrdering", Type.FLAG, false);

    /** See {@link TopicOptions#filteringMessagesBeforePublishing}. */
    public static final EntitySetting<Boolean> FILTERING_MESSAGES_BEFORE_PUBLISHING =
            new EntitySetting<>("filteringMessagesBeforePublishing", Type.FLAG, false);

    /** See {@link SubscriptionOptions#deadLetteringOnFilterEvaluationExceptions}. */
    public static final EntitySetting<Boolean> DEAD_LETTERING_ON_FILTER_EVALUATION_EXCEPTIONS =
            new EntitySetting<>("deadLetteringOnFilterEvaluationExceptions", Type.FLAG, null);

    static final List<EntitySetting<?>> OF_QUEUES = List.of(
            LOCK_DURATION,
            MAX_SIZE_IN_MEGABYTES,
            REQUIRES_DUPLICATE_DETECTION,
            REQUIRES_SESSION,
            DEFAULT_MESSAGE_TIME_TO_LIVE,
            DEAD_LETTERING_ON_MESSAGE_EXPIRATION,
            DUPLICATE_DETECTION_HISTORY_TIME_WINDOW,
            MAX_DELIVERY_COUNT,
            ENABLE_BATCHED_OPERATIONS,
            AUTHORIZATION_RULES,
            STATUS,
            FORWARD_TO,
            USER_METADATA,
            AUTO_DELETE_ON_IDLE,
            ENABLE_PARTITIONING,
            FORWARD_DEAD_LETTERED_MESSAGES_TO,
            ENABLE_EXPRESS,
            MAX_MESSAGE_SIZE_IN_KILOBYTES,
            MAX_MESSAGE_COUNT);
    static final List<EntitySetting<?>> OF_TOPICS = List.of(
            DEFAULT_MESSAGE_TIME_TO_LIVE,
            MAX_SIZE_IN_MEGABYTES,
            REQUIRES_DUPLICATE_DETECTION,
            DUPLICATE_DETECTION_HISTORY_TIME_WINDOW,
            ENABLE_BATCHED_OPERATIONS,
            FILTERING_MESSAGES_BEFORE_PUBLISHING,
            AUTHORIZATION_RULES,
            STATUS,
            SUPPORT_ORDERING,
            AUTO_DELETE_ON_IDLE,
            ENABLE_PARTITIONING,
            ENABLE_EXPRESS,
            USER_METADATA,
            MAX_MESSAGE_SIZE_IN_KILOBYTES);
    static final List<EntitySetting<?>> OF_SUBSCRIPTIONS = List.of(
            LOCK_DURATION,
            REQUIRES_SESSION,
            DEFAULT_MESSAGE_TIME_TO_LIVE,
            DEAD_LETTERING_ON_MESSAGE_EXPIRATION,
            DEAD_LETTERING_ON_FILTER_EVALUATION_EXCEPTIONS,
            MAX_DELIVERY_COUNT,
            ENABLE_BATCHED_OPERATIONS,
            STATUS,
            FORWARD_TO,
            USER_METADATA,
            FORWARD_DEAD_LETTERED_MESSAGES_TO,
            AUTO_DELETE_ON_IDLE);

    final int index;
    private final String name;
    private final Type type;
    private final @Nullable T defaultValue;
    private final Check<T> check;

    private EntitySetting(String name, Type type, @Nullable T defaultValue) {
        this(name, type, defaultValue, (setting, value) -> value);
    }

    private EntitySetting(String name, Type type, @Nullable T defaultValue, Check<T> check) {
        this.name = name;
        this.type = type;
        this.defaultValue = defaultValue;
        this.check = check;
        index = ALL.size();
        ALL.add(this);
    }

    /** Returns the name of its methods in the options, such as {@code lockDuration}. */
    public String name() {
        return name;
    }

    /** Returns its name in Azure's HTTP API and in {@code Config.json}, such as {@code LockDuration}. */
    public String azureName() {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    /** Returns what it holds. */
    public Type type() {
        return type;
    }

    /** Returns whether it cannot change once the entity exists. */
    public boolean isFixed() {
        return this == REQUIRES_SESSION || this == REQUIRES_DUPLICATE_DETECTION || this == ENABLE_PARTITIONING;
    }

    /** Returns Azure's default, or null if it is unset by default. Only such a setting can be set to null. */
    public @Nullable T defaultValue() {
        return defaultValue;
    }

    /** Returns its value, or null if it is unset. */
    public @Nullable T valueIn(EntityOptions options) {
        return Settings.of(options).getOrNull(this);
    }

    /** Returns its value as {@link #setText} takes it, or null if it is unset or its type has no text. */
    public @Nullable String textIn(EntityOptions options) {
        T value = valueIn(options);
        if (value instanceof Duration duration) {
            return IsoDurations.format(duration);
        } else if (value instanceof EntityStatus status) {
            return status.azureName();
        }
        return value == null || type == Type.AUTHORIZATION_RULES ? null : value.toString();
    }

    /**
     * Sets it in a builder.
     *
     * @throws IllegalArgumentException if the value is out of range, or that kind of entity has no such setting
     */
    public void set(EntityOptions.Builder<?> builder, @Nullable T value) {
        Settings.of(builder).set(this, value);
    }

    /**
     * Sets it in a builder from text, spelled as Azure's HTTP API spells it.
     *
     * @throws IllegalArgumentException if the text is no value of its type, or as {@link #set}
     */
    @SuppressWarnings("unchecked") // The table gives each setting the Type of its T.
    public void setText(EntityOptions.Builder<?> builder, String text) {
        T value;
        try {
            value = (T) type.parse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    azureName() + " must be " + type.description + ", but was '" + text + "'.", e);
        }
        set(builder, value);
    }

    /** Gives a builder the value that some options have. */
    public void copy(EntityOptions from, EntityOptions.Builder<?> to) {
        set(to, valueIn(from));
    }

    @Nullable
    T checked(@Nullable T value) {
        return value == null && defaultValue == null ? null : check.apply(name, Objects.requireNonNull(value, name));
    }

    @Override
    public String toString() {
        return name;
    }
}
