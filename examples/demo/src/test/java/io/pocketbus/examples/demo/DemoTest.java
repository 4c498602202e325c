package io.pocketbus.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class DemoTest {
    private final String story = play();

    @Test
    void aCrashedWorkersOrderComesBackWhenItsLockExpires() {
        assertThat(story)
                .containsSubsequence(
                        "09:00:00  worker A  takes order-1, locked until 09:00:30",
                        "09:00:00  worker B  completes order-2 (delivery 1)",
                        "1 active, 0 dead-lettered",
                        "09:00:30  worker B  completes order-1 (delivery 2)");
    }

    @Test
    void thePoisonOrderAndTheLateOneAreDeadLettered() {
        assertThat(story)
                .containsSubsequence(
                        "cannot read order-3 (delivery 3)",
                        "expires at 09:05:30",
                        "0 active, 2 dead-lettered",
                        "order-3 in the dead-letter queue: MaxDeliveryCountExceeded",
                        "order-4 in the dead-letter queue: TTLExpiredException")
                .doesNotContain("(delivery 4)", "completes order-4");
    }

    @Test
    void eachSubscriptionGetsWhatItsRuleSelects() {
        assertThat(story)
                .contains(
                        "accounts  gets [sale-1, sale-2, sale-3]",
                        "customs   gets [sale-2, sale-3]",
                        "fraud     gets [sale-3]");
    }

    @Test
    void eachParcelGoesToOneWorkerInOrder() {
        assertThat(story)
                .contains(
                        "worker A  holds parcel-1 and gets [pick, pack, ship]",
                        "worker B  holds parcel-2 and gets [pick, pack, ship]");
    }

    private static String play() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Demo.run(new PrintStream(printed, true, StandardCharsets.UTF_8));
        return printed.toString(StandardCharsets.UTF_8);
    }
}
