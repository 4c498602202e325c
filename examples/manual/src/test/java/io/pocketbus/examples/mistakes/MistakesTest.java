package io.pocketbus.examples.mistakes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class MistakesTest {
    @Test
    void closingBeforeSettlingDeadLettersAGoodMessage() {
        assertThat(story("closing-before-settling"))
                .containsSubsequence(
                        "Delivery 3 cannot be completed",
                        "0 active, 1 dead-lettered",
                        "MaxDeliveryCountExceeded",
                        "The fix",
                        "0 active, 0 dead-lettered");
    }

    @Test
    void aSlowHandlerRepeatsItsWorkUnlessTheLockIsRenewed() {
        assertThat(story("slow-handler"))
                .containsSubsequence(
                        "video: 10. Locks lost: 10.",
                        "MaxDeliveryCountExceeded",
                        "The fix",
                        "video: 1. Locks lost: 0.",
                        "0 active, 0 dead-lettered");
    }

    @Test
    void theQueuesDefaultCutsALongerTimeToLive() {
        assertThat(story("time-to-live-ceiling"))
                .containsSubsequence(
                        "expires at 2030-01-07T10:00:00Z",
                        "next day: 0.",
                        "The fix",
                        "expires at 2030-01-14T09:00:00Z",
                        "next day: 1.");
    }

    @Test
    void anExpiredMessageLeavesNoSignUnlessItIsDeadLettered() {
        assertThat(story("silent-expiry"))
                .containsSubsequence(
                        "return: 0.",
                        "0 active, 0 dead-lettered",
                        "The fix",
                        "0 active, 1 dead-lettered",
                        "TTLExpiredException");
    }

    @Test
    void prefetchedMessagesAreLostOnlyInReceiveAndDeleteMode() {
        assertThat(story("prefetch-and-delete"))
                .containsSubsequence("5 active", "next worker: 0.", "The fix", "5 active", "next worker: 4.");
    }

    @Test
    void aRuleBesideTheDefaultNarrowsNothing() {
        assertThat(story("rule-beside-default"))
                .containsSubsequence(
                        "[$Default, errors]",
                        "gets [debug, info, error]",
                        "The fix",
                        "rules are [errors]",
                        "gets [error]");
    }

    @Test
    void randomIdsDefeatDuplicateDetection() {
        assertThat(story("random-message-ids")).containsSubsequence("has 2 active", "The fix", "has 1 active");
    }

    @Test
    void aFailedForwardIsFoundAtItsSource() {
        assertThat(story("lost-forward"))
                .containsSubsequence(
                        "warehouse has 0 active, 0 dead-lettered", "The fix", "which has 1.", "Dead letter 'order'");
    }

    @Test
    void anUnknownNameIsAnsweredWithTheChoices() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Mistakes.named("typo"))
                .withMessageContaining("slow-handler");
    }

    private static String story(String name) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Mistakes.play(Mistakes.named(name), new PrintStream(printed, true, StandardCharsets.UTF_8));
        return printed.toString(StandardCharsets.UTF_8);
    }
}
