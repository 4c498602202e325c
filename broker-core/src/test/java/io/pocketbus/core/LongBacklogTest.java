package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.behaviour.Proves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Order holds in a backlog that is too long to be stored in one piece. */
class LongBacklogTest extends OrdersFixture {
    private static final int LENGTH = 1500;

    private final List<ServiceBusReceivedMessage> shuffled = new ArrayList<>();

    @BeforeEach
    void receiveAll() {
        for (int i = 0; i < LENGTH; i++) {
            send("m");
        }
        shuffled.addAll(receiver.receiveMessages(LENGTH, Duration.ZERO));
        Collections.shuffle(shuffled, new Random(1));
    }

    @Test
    @Proves("LCK-4")
    void messagesAbandonedInAnyOrderReturnToTheirPlaces() {
        shuffled.forEach(receiver::abandonMessage);

        assertThat(numbers(receiver.receiveMessages(LENGTH, Duration.ZERO)))
                .isEqualTo(LongStream.rangeClosed(1, LENGTH).boxed().toList());
    }

    @Test
    void aPeekFindsTheNextMessagesAcrossAnyGap() {
        List<ServiceBusReceivedMessage> kept = shuffled.subList(0, 20);
        shuffled.subList(20, LENGTH).forEach(receiver::completeMessage);
        List<Long> left = numbers(kept).stream().sorted().toList();

        for (long from = 0; from <= LENGTH + 1; from += 7) {
            long first = from;
            assertThat(numbers(receiver.peekMessages(3, from)))
                    .isEqualTo(left.stream()
                            .filter(number -> number >= first)
                            .limit(3)
                            .toList());
        }
    }

    private static List<Long> numbers(List<ServiceBusReceivedMessage> messages) {
        return messages.stream().map(ServiceBusReceivedMessage::sequenceNumber).toList();
    }
}
