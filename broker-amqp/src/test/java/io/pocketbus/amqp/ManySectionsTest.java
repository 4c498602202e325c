package io.pocketbus.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.util.Collections;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

/** A body of many small sections takes several times as much of the heap as of the wire. */
class ManySectionsTest extends RawFixture {
    private static final int BUDGET_BYTES = 5_000_000;
    private static final int SECTIONS = 20_000;
    /** The least that a JVM needs for an array of one byte and a reference to it. */
    private static final int HEAP_BYTES_OF_A_SECTION = 20;

    ManySectionsTest() {
        super(Pocketbus.builder().memoryBudget(BUDGET_BYTES));
    }

    @Test
    void sendsAreRefusedBeforeTheirSectionsOutgrowTheBudget() throws IOException {
        byte[] message = RawPeer.encode(
                Collections.nCopies(SECTIONS, new Data(new byte[1])).toArray());
        RawPeer peer = peer();
        int link = peer.attachSender("orders");

        DeliveryState answer = peer.transfer(link, message);
        while (answer instanceof Accepted) {
            answer = peer.transfer(link, message);
        }

        assertThat(conditionOf(answer)).isEqualTo("amqp:resource-limit-exceeded");
        assertThat(activeCount() * SECTIONS * HEAP_BYTES_OF_A_SECTION).isLessThan(BUDGET_BYTES);
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 1, false);
        assertThat(peer.expectMessage()).filteredOn(Data.class::isInstance).hasSize(SECTIONS);
    }
}
