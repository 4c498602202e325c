package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A delivery that never reached the application is given back through the SPI, as if it had not been made. */
class ReleaseTest extends OrdersFixture {
    @ParameterizedTest
    @EnumSource
    void aReleasedMessageReturnsOnceToItsPlaceUncounted(ServiceBusReceiveMode mode) {
        send("a", "b");
        ReceiverLink link = link(mode);
        List<Delivery> taken = link.receive(1).join();

        link.release(taken);
        link.release(taken);
        time.advance(HOUR);

        List<ServiceBusReceivedMessage> messages = receiver.receiveMessages(3, Duration.ZERO);
        assertThat(messages).extracting(ServiceBusReceivedMessage::bodyAsString).containsExactly("a", "b");
        assertThat(messages.get(0).deliveryCount()).isZero();
        assertThat(bus.count(BrokerEvent.Kind.RELEASED)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void aMessageThatWasPurgedMeanwhileStaysAway(ServiceBusReceiveMode mode) {
        send("a");
        ReceiverLink link = link(mode);
        List<Delivery> taken = link.receive(1).join();
        bus.purge("orders");

        link.release(taken);

        assertThat(counts().totalMessageCount()).isZero();
    }

    @Test
    void aLateReleaseLeavesTheNextReceiversLockAlone() {
        send("a");
        ReceiverLink link = link(ServiceBusReceiveMode.PEEK_LOCK);
        List<Delivery> taken = link.receive(1).join();
        time.advance(MINUTE);
        ServiceBusReceivedMessage again = next(receiver);

        link.release(taken);

        assertThat(receiver.receiveMessages(1, Duration.ZERO)).isEmpty();
        receiver.completeMessage(again);
        assertThat(counts().totalMessageCount()).isZero();
    }

    private ReceiverLink link(ServiceBusReceiveMode mode) {
        return Adapters.connect(bus).openReceiver(EntityPath.parse("orders"), mode);
    }
}
