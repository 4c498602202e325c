package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.ForEntity;
import io.pocketbus.test.Waiting;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jms.core.JmsTemplate;

class FailureReportTest {
    private static Map<String, String> reports;

    @BeforeAll
    static void runTheFixture() {
        reports = Fixtures.run(Troubled.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"processorThrows", "annotatedListenerThrows", "functionThrows", "jmsListenerThrows"})
    void aListenersExceptionIsInTheStory(String test) {
        assertThat(reports.get(test)).contains("the test's own failure", "out of stock");
    }

    @ParameterizedTest
    @ValueSource(strings = {"processorAsserts", "annotatedListenerAsserts", "functionAsserts", "jmsListenerAsserts"})
    void anAssertionThatFailsInAListenerFailsTheTest(String test) {
        assertThat(reports.get(test)).contains("AssertionError", "not a lamp");
    }

    @Test
    void aHandlerThatOutlastsItsTestDoesNotWriteIntoTheNext() {
        assertThat(reports)
                .containsEntry("leavesAHandlerRunning", Fixtures.PASSED)
                .containsEntry("startsClean", Fixtures.PASSED);
    }

    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    static class Troubled extends OnTheShop {
        private static final AtomicBoolean SLOW_HANDLER_ENDED = new AtomicBoolean();

        @Autowired
        Pocketbus bus;

        @Autowired
        JmsTemplate jms;

        private final CountDownLatch failed = new CountDownLatch(1);

        @Test
        @Order(1)
        void leavesAHandlerRunning(@ForEntity("orders") ServiceBusSender orders) throws InterruptedException {
            CountDownLatch begun = new CountDownLatch(1);
            clerk.work = item -> {
                begun.countDown();
                // Real time must pass here, for the test to end first.
                LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                SLOW_HANDLER_ENDED.set(true);
            };
            orders.sendMessage(ServiceBusMessage.of("desk"));
            begun.await();
        }

        @Test
        @Order(2)
        void startsClean() {
            assertThat(SLOW_HANDLER_ENDED).isTrue();
            assertThat(bus).hasNoMessages();
        }

        @Test
        void processorThrows(@ForEntity("orders") ServiceBusSender orders) throws InterruptedException {
            failAfterAnException(() -> orders.sendMessage(ServiceBusMessage.of("desk")));
        }

        @Test
        void annotatedListenerThrows(@ForEntity("returns") ServiceBusSender returns) throws InterruptedException {
            failAfterAnException(() -> returns.sendMessage(ServiceBusMessage.of("desk")));
        }

        @Test
        void functionThrows(@ForEntity("sales") ServiceBusSender sales) throws InterruptedException {
            failAfterAnException(() -> sales.sendMessage(ServiceBusMessage.of("desk")));
        }

        @Test
        void jmsListenerThrows() throws InterruptedException {
            onFirstDelivery(this::askTwoQuestions, () -> {
                throw new IllegalStateException("out of stock");
            });
            throw new AssertionError("the test's own failure");
        }

        @Test
        void processorAsserts(@ForEntity("orders") ServiceBusSender orders) throws InterruptedException {
            passAfterAFailedAssertion(() -> orders.sendMessage(ServiceBusMessage.of("desk")));
        }

        @Test
        void annotatedListenerAsserts(@ForEntity("returns") ServiceBusSender returns) throws InterruptedException {
            passAfterAFailedAssertion(() -> returns.sendMessage(ServiceBusMessage.of("desk")));
        }

        @Test
        void functionAsserts(@ForEntity("sales") ServiceBusSender sales) throws InterruptedException {
            passAfterAFailedAssertion(() -> sales.sendMessage(ServiceBusMessage.of("desk")));
        }

        @Test
        void jmsListenerAsserts() throws InterruptedException {
            passAfterAFailedAssertion(this::askTwoQuestions);
        }

        /** The listener has one thread, so by the time of an answer it has failed on the first question. */
        private void askTwoQuestions() {
            jms.convertAndSend("questions", "desk");
            jms.convertAndSend("questions", "lamp");
            assertThat(jms.receiveAndConvert("answers")).isNotNull();
        }

        private void failAfterAnException(Runnable send) throws InterruptedException {
            onFirstDelivery(send, () -> {
                throw new IllegalStateException("out of stock");
            });
            Waiting.awaitIdle(bus);
            throw new AssertionError("the test's own failure");
        }

        private void passAfterAFailedAssertion(Runnable send) throws InterruptedException {
            onFirstDelivery(send, () -> {
                throw new AssertionError("not a lamp");
            });
        }

        private void onFirstDelivery(Runnable send, Runnable trouble) throws InterruptedException {
            clerk.work = item -> {
                if (failed.getCount() > 0) {
                    failed.countDown();
                    trouble.run();
                }
            };
            send.run();
            failed.await();
        }
    }
}
