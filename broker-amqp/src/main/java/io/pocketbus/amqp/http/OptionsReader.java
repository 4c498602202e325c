package io.pocketbus.amqp.http;

import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an entity's description. What it omits has Azure's default; counts and times sent back are ignored. */
final class OptionsReader {
    private OptionsReader() {}

    /** Reads a queue's options, which replace the current ones if those are given. */
    static QueueOptions queue(XmlElement description, @Nullable QueueOptions current) {
        QueueOptions.Builder options = QueueOptions.builder();
        for (XmlElement setting : description.children()) {
            readCommon(setting, options);
            readReceivable(setting, options);
            readSendable(setting, options, current);
        }
        return options.build();
    }

    /** Reads a topic's options, which replace the current ones if those are given. */
    static TopicOptions topic(XmlElement description, @Nullable TopicOptions current) {
        TopicOptions.Builder options = TopicOptions.builder();
        for (XmlElement setting : description.children()) {
            readCommon(setting, options);
            readSendable(setting, options, current);
            switch (setting.name()) {
                case "SupportOrdering" -> options.supportOrdering(setting.asBoolean());
                case "FilteringMessagesBeforePublishing" ->
                    options.filteringMessagesBeforePublishing(setting.asBoolean());
                default -> {}
            }
        }
        return options.build();
    }

    static SubscriptionOptions subscription(XmlElement description) {
        SubscriptionOptions.Builder options = SubscriptionOptions.builder();
        for (XmlElement setting : description.children()) {
            readCommon(setting, options);
            readReceivable(setting, options);
            if (setting.name().equals("DeadLetteringOnFilterEvaluationExceptions")) {
                options.deadLetteringOnFilterEvaluationExceptions(setting.asBoolean());
            }
        }
        return options.build();
    }

    private static void readCommon(XmlElement setting, EntityOptions.Builder<?> options) {
        switch (setting.name()) {
            case "Status" ->
                options.status(EntityStatus.fromAzureName(setting.text().strip()));
            case "DefaultMessageTimeToLive" -> options.defaultMessageTimeToLive(setting.asDuration());
            case "AutoDeleteOnIdle" -> options.autoDeleteOnIdle(setting.asDuration());
            case "EnableBatchedOperations" -> options.enableBatchedOperations(setting.asBoolean());
            case "UserMetadata" -> options.userMetadata(setting.text());
            default -> {}
        }
    }

    private static void readReceivable(XmlElement setting, ReceivableOptions.Builder<?> options) {
        switch (setting.name()) {
            case "LockDuration" -> options.lockDuration(setting.asDuration());
            case "MaxDeliveryCount" -> options.maxDeliveryCount(setting.asInt());
            case "RequiresSession" -> options.requiresSession(setting.asBoolean());
            case "DeadLetteringOnMessageExpiration" -> options.deadLetteringOnMessageExpiration(setting.asBoolean());
            case "ForwardTo" -> options.forwardTo(setting.text());
            case "ForwardDeadLetteredMessagesTo" -> options.forwardDeadLetteredMessagesTo(setting.text());
            default -> {}
        }
    }

    private static void readSendable(
            XmlElement setting, SendableOptions.Builder<?> options, @Nullable SendableOptions current) {
        switch (setting.name()) {
            case "MaxSizeInMegabytes" -> options.maxSizeInMegabytes(setting.asLong());
            // The Java SDK sends 0 for a topic's size that was never set.
            case "MaxMessageSizeInKilobytes" ->
                options.maxMessageSizeInKilobytes(setting.asInt() == 0 ? null : setting.asInt());
            case "RequiresDuplicateDetection" -> options.requiresDuplicateDetection(setting.asBoolean());
            case "EnablePartitioning" -> options.enablePartitioning(setting.asBoolean());
            case "EnableExpress" -> options.enableExpress(setting.asBoolean());
            case "AuthorizationRules" ->
                options.authorizationRules(setting.children().stream()
                        .map(OptionsReader::authorizationRule)
                        .toList());
            case "DuplicateDetectionHistoryTimeWindow" -> {
                Duration window = setting.asDuration();
                // An update sends every setting back, even a window so short that only Config.json can set it.
                if (current != null && window.equals(current.duplicateDetectionHistoryTimeWindow())) {
                    options.emulatorDuplicateDetectionHistoryTimeWindow(window);
                } else {
                    options.duplicateDetectionHistoryTimeWindow(window);
                }
            }
            default -> {}
        }
    }

    private static AuthorizationRule authorizationRule(XmlElement rule) {
        Set<AuthorizationRule.Right> rights = EnumSet.noneOf(AuthorizationRule.Right.class);
        for (XmlElement right : rule.items("Rights")) {
            rights.add(
                    switch (right.text().strip()) {
                        case "Manage" -> AuthorizationRule.Right.MANAGE;
                        case "Send" -> AuthorizationRule.Right.SEND;
                        case "Listen" -> AuthorizationRule.Right.LISTEN;
                        default ->
                            throw new IllegalArgumentException(
                                    "AccessRights must be Manage, Send or Listen, but was '" + right.text() + "'.");
                    });
        }
        return new AuthorizationRule(
                rule.required("KeyName").text(),
                rule.text("PrimaryKey").orElse(null),
                rule.text("SecondaryKey").orElse(null),
                rights);
    }
}
