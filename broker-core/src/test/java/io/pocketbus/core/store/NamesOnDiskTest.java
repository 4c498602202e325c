package io.pocketbus.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntitySetting;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The format holds these names as text, and the kept directories do not use them all. Renaming one would make users'
 * directories unreadable, and adding one needs a new {@link Format#VERSION}.
 */
class NamesOnDiskTest {
    @Test
    void theSettingsAreThoseOfFormat1() {
        assertThat(Stream.of(EntityKind.values())
                        .flatMap(kind -> kind.settings().stream())
                        .map(EntitySetting::name))
                .containsOnly(words("""
                        status defaultMessageTimeToLive autoDeleteOnIdle enableBatchedOperations userMetadata
                        lockDuration maxDeliveryCount requiresSession deadLetteringOnMessageExpiration forwardTo
                        forwardDeadLetteredMessagesTo maxSizeInMegabytes maxMessageSizeInKilobytes
                        requiresDuplicateDetection duplicateDetectionHistoryTimeWindow enablePartitioning enableExpress
                        authorizationRules maxMessageCount supportOrdering filteringMessagesBeforePublishing
                        deadLetteringOnFilterEvaluationExceptions"""));
    }

    @Test
    void theConstantsAreThoseOfFormat1() {
        assertThat(Stream.of(EntityKind.values()).map(Enum::name)).containsOnly(words("QUEUE TOPIC SUBSCRIPTION"));
        assertThat(Stream.of(AuthorizationRule.Right.values()).map(Enum::name))
                .containsOnly(words("SEND LISTEN MANAGE"));
        assertThat(Stream.of(CorrelationField.values()).map(Enum::name)).containsOnly(words("""
                        CORRELATION_ID MESSAGE_ID TO REPLY_TO SUBJECT SESSION_ID REPLY_TO_SESSION_ID CONTENT_TYPE"""));
    }

    private static String[] words(String text) {
        return text.split("\\s+");
    }
}
