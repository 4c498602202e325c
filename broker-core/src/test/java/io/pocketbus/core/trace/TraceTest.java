package io.pocketbus.core.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TraceTest extends TracedNamespace {
    @Test
    void itIsOffByDefaultAndStillFindsTheCopies() {
        bus.close();
        bus = Pocketbus.create();
        queue("q", o -> o);
        send("q", message());

        assertThat(bus.explain("m").isComplete()).isFalse();
        assertThat(story()).contains("The trace is off", "is number 1 in 'q'");
    }

    @Test
    void anUnknownIdIsSaidToBeUnknown() {
        assertThat(story()).contains("No message with this id was sent");
    }

    @Test
    void itStaysWithinItsShareOfTheBudgetAndSaysWhatItForgot() {
        rebuild(b -> b.memoryBudget(800_000));
        bus.admin().createTopic("t");
        long empty = bus.memoryUsed();
        send("t", message());
        for (int i = 0; i < 1000; i++) {
            send("t", message().messageId("later").body(new byte[5_000]));
        }

        assertThat(bus.memoryUsed() - empty).isBetween(50_000L, 100_000L);
        assertThat(story()).contains("has forgotten its oldest").doesNotContain("No message with this id");
        bus.reset();
        assertThat(bus.memoryUsed()).isEqualTo(empty);
        assertThat(bus.history().isComplete()).isTrue();
        assertThat(bus.history().events()).isEmpty();
    }

    @Test
    void itShowsNoBodyAndKeepsTextOnOneLine() {
        queue("q", o -> o);
        send("q", message().messageId("a\nforged line"));

        assertThat(bus.history().toString()).doesNotContain("secret body").hasLineCount(2);
    }

    @Test
    void inspectingExpiresNothing() {
        queue("q", o -> o);
        send("q", message().timeToLive(Duration.ofSeconds(1)));
        time.advance(Duration.ofSeconds(1));

        assertThat(bus.inspect("q")).extracting(HeldMessage::expired).containsExactly(true);
        assertThat(bus.admin().getQueueRuntimeProperties("q").activeMessageCount())
                .isOne();
    }
}
