package io.pocketbus.test;

import static io.pocketbus.test.Messages.message;
import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.Messages.take;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@PocketbusTest(queues = "orders", dialect = Dialect.OBSERVED)
class ExtensionTest {
    private final Pocketbus fromConstructor;

    ExtensionTest(Pocketbus bus) {
        fromConstructor = bus;
    }

    @BeforeEach
    void sendOne(@ForEntity("orders") ServiceBusSender sender) {
        send(sender, "first");
    }

    @AfterEach
    void theNamespaceIsStillOpen(Pocketbus bus) {
        assertThat(bus).isSameAs(fromConstructor).queue("orders").everSent().message("first");
    }

    @RepeatedTest(2)
    void eachTestHasAFreshNamespaceThatItsSetUpShares(Pocketbus bus, ServiceBusAdministrationClient admin) {
        admin.createQueue("made-by-the-test");

        assertThat(bus).queue("orders").hasBodies("first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void parametersFollowThoseOfAParameterizedTest(String text, ServiceBusClient client, Pocketbus bus) {
        send(client.getQueueSender("orders"), text);

        assertThat(bus).queue("orders").hasBodies("first", text);
    }

    @Test
    void timeIsVirtualAndStartsAtTheRealNow(Pocketbus bus, VirtualTime time) {
        assertThat(bus.virtualTime()).isSameAs(time);
        assertThat(time.now()).isBetween(Instant.now().minusSeconds(60), Instant.now());
    }

    @Test
    @PocketbusTest(tier = Tier.PREMIUM, startingAt = "2030-01-01T09:00:00Z", config = "classpath:Config.json")
    void aMethodAddsToItsClassAndKeepsWhatItDoesNotSet(Pocketbus bus, VirtualTime time) {
        assertThat(bus.tier()).isEqualTo(Tier.PREMIUM);
        assertThat(bus.dialect()).isEqualTo(Dialect.OBSERVED);
        assertThat(time.now()).isEqualTo("2030-01-01T09:00:00Z");
        assertThat(bus.admin().getQueue("from-file").options().maxDeliveryCount())
                .isEqualTo(4);
    }

    @Test
    @PocketbusTest(realTime = true, config = "src/test/resources/Config.json")
    void realTimeAndAFileCanBeAskedFor(TestNamespace namespace) {
        assertThat(namespace.bus().name()).isEqualTo("shop");
        assertThatIllegalStateException().isThrownBy(namespace::time).withMessageContaining("real clock");
    }

    @Test
    void anEntityOfTheFileCannotBeDeclaredAgain() {
        @PocketbusTest(shared = "twice", config = "classpath:Config.json", queues = "from-file")
        class Twice {}

        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestNamespace.sharedBy(Twice.class))
                .withMessageContaining("'from-file' is declared both by the test and in classpath:Config.json");
    }

    @Test
    @WithQueue(name = "orders", lockDuration = "PT5S", maxDeliveryCount = 1)
    void aNearerDeclarationReplacesAFartherOne(
            @ForEntity("orders") ServiceBusReceiver receiver,
            @ForEntity(value = "orders/$deadletterqueue", receiveMode = ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                    ServiceBusReceiver deadLetters,
            VirtualTime time,
            Pocketbus bus) {
        take(receiver);
        time.advance(Duration.ofSeconds(5));

        assertThat(take(deadLetters)).hasBody("first").hasDeadLetterReason("MaxDeliveryCountExceeded");
        assertThat(bus).hasNoMessages();
    }

    @Test
    @PocketbusTest(subscriptions = "events/all")
    @WithQueue(name = "front", forwardTo = "events")
    @WithSubscription(topic = "events", name = "big", filter = "total > 100", forwardTo = "last")
    @WithSubscription(
            topic = "events",
            name = "marked",
            rules = @WithSubscription.Rule(name = "mark", filter = "total > 1", action = "SET seen = TRUE"))
    @WithQueue(name = "last")
    void entitiesCanBeDeclaredInAnyOrder(
            @ForEntity("front") ServiceBusSender front,
            @ForEntity("events") ServiceBusSender events,
            @ForEntity("events/subscriptions/marked") ServiceBusReceiver marked,
            Pocketbus bus) {
        front.sendMessage(message("big").applicationProperty("total", 101).build());
        events.sendMessage(message("tiny").applicationProperty("total", 1).build());

        assertThat(bus).subscription("events", "all").hasBodies("big", "tiny");
        assertThat(bus).queue("last").hasBodies("big");
        assertThat(bus).subscription("events", "marked").hasBodies("big");
        assertThat(take(marked)).hasApplicationProperty("seen", true);
    }

    @Test
    @WithTopic(name = "events", requiresDuplicateDetection = true, duplicateDetectionHistoryTimeWindow = "PT1M")
    @WithSubscription(topic = "events", name = "carts", requiresSession = true)
    void aReceiverCanHoldASession(
            @ForEntity("events") ServiceBusSender sender,
            @ForEntity(value = "events/subscriptions/carts", sessionId = "ann") ServiceBusReceiver receiver) {
        sender.sendMessage(message("lamp").sessionId("ann").build());
        sender.sendMessage(message("lamp").sessionId("ann").build());

        assertThat(receiver.receiveMessages(5, Duration.ZERO)).hasSize(1);
    }

    @PocketbusTest(queues = "inherited", tier = Tier.PREMIUM)
    abstract static class Base {}

    @WithQueue(name = "implemented")
    interface Mixin {}

    @Retention(RetentionPolicy.RUNTIME)
    @PocketbusTest(queues = "composed")
    @interface ShopTest {}

    @Nested
    @ShopTest
    @PocketbusTest(queues = "own", dialect = Dialect.DOCUMENTED)
    class Inside extends Base implements Mixin {
        @Test
        void enclosingInheritedAndComposedAnnotationsAddUp(Pocketbus bus) {
            assertThat(bus.admin().listQueues())
                    .extracting(QueueProperties::name)
                    .containsExactly("composed", "implemented", "inherited", "orders", "own");
            assertThat(bus.tier()).isEqualTo(Tier.PREMIUM);
            assertThat(bus.dialect()).isEqualTo(Dialect.DOCUMENTED);
            assertThat(bus).queue("orders").hasBodies("first");
        }
    }
}
