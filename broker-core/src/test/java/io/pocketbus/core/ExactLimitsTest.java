package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.spi.Plumbing;
import java.util.Collections;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What exactly reaches a limit is taken, and one more is refused by the limit's name. */
class ExactLimitsTest extends OrdersFixture {
    private static final int KB = 1024;
    /** What a long text takes beyond its characters. */
    private static final int LENGTH_PREFIX = 5;

    @Test
    @Proves("MSG-7")
    void anApplicationPropertyTakes32KilobytesWithItsName() {
        String longest = "x".repeat(32 * KB - LENGTH_PREFIX - 3);

        sender.sendMessage(message().applicationProperty("p", longest).build());

        assertTooLarge(
                () -> sender.sendMessage(
                        message().applicationProperty("p", longest + "x").build()),
                "The property 'p' is over the limit of 32 KB");
    }

    @Test
    @Proves("MSG-7")
    void aSystemPropertyTakes32Kilobytes() {
        String longest = "x".repeat(32 * KB - LENGTH_PREFIX);

        sender.sendMessage(message().subject(longest).build());

        assertTooLarge(
                () -> sender.sendMessage(message().subject(longest + "x").build()),
                "A system property is over the limit of 32 KB");
    }

    @Test
    @Proves("MSG-7")
    void allPropertiesTogetherTake64Kilobytes() {
        String third = "x".repeat(21 * KB);
        ServiceBusMessage.Builder nearlyFull = message().subject(third).to(third);
        String rest = third
                + "x"
                        .repeat(64 * KB
                                - Plumbing.propertiesSize(
                                        nearlyFull.replyTo(third).build()));

        sender.sendMessage(nearlyFull.replyTo(rest).build());

        assertTooLarge(
                () -> sender.sendMessage(nearlyFull.replyTo(rest + "x").build()),
                "take 65537 bytes together, over the limit of 64 KB");
    }

    @Test
    @Proves("SND-6")
    void aListMayFillABatchToTheLastByte() {
        sender.sendMessages(List.of(ofSize(128 * KB), ofSize(128 * KB)));

        assertTooLarge(
                () -> sender.sendMessages(List.of(ofSize(128 * KB), ofSize(128 * KB + 1))), "do not fit one batch");
        assertThat(counts().activeMessageCount()).isEqualTo(2);
    }

    @Test
    @Proves("SND-7")
    void aListHolds4500Messages() {
        ServiceBusMessage tiny = message().build();

        sender.sendMessages(Collections.nCopies(4500, tiny));

        assertTooLarge(() -> sender.sendMessages(Collections.nCopies(4501, tiny)), "holds 4500 messages");
    }

    private static ServiceBusMessage.Builder message() {
        return ServiceBusMessage.builder().messageId("m");
    }

    private static ServiceBusMessage ofSize(int bytes) {
        int overhead = message().body(new byte[KB]).build().sizeInBytes() - KB;
        return message().body(new byte[bytes - overhead]).build();
    }

    private static void assertTooLarge(ThrowingCallable send, String explanation) {
        assertThatThrownBy(send)
                .isInstanceOf(MessageSizeExceededException.class)
                .hasMessageContaining(explanation);
    }
}
