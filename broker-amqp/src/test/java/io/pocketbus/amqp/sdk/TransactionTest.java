package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.messaging.servicebus.ServiceBusException;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.models.CompleteOptions;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import java.time.Duration;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class TransactionTest extends SdkFixture {
    @Test
    void sendsSchedulesAndSettlementsTakeEffectAtTheCommit() {
        given("orders", "a");
        var sender = sender("orders");
        var receiver = receiver("orders");
        var transaction = sender.createTransaction();

        receiver.complete(receive(receiver), new CompleteOptions().setTransactionContext(transaction));
        sender.sendMessage(new ServiceBusMessage("b"), transaction);
        sender.scheduleMessage(new ServiceBusMessage("c"), START.plusSeconds(60).atOffset(ZoneOffset.UTC), transaction);
        assertThat(storedBodies("orders")).containsExactly("a");
        sender.commitTransaction(transaction);

        assertThat(storedBodies("orders")).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void aRollbackUndoesAllAndLeavesTheLock() {
        given("orders", "a");
        var sender = sender("orders");
        var receiver = receiver("orders");
        var message = receive(receiver);
        var transaction = receiver.createTransaction();
        receiver.deadLetter(
                message, new DeadLetterOptions().setDeadLetterReason("Bad").setTransactionContext(transaction));
        sender.sendMessage(new ServiceBusMessage("b"), transaction);

        receiver.rollbackTransaction(transaction);

        assertThat(storedBodies("orders")).containsExactly("a");
        assertThat(bus.client().getQueueReceiver("orders").receiveMessages(1, Duration.ZERO))
                .isEmpty();
    }

    @Test
    void aDeferredMessageIsSettledInATransaction() {
        given("orders", "a");
        var receiver = receiver("orders");
        receiver.defer(receive(receiver));
        var transaction = receiver.createTransaction();

        receiver.complete(receiver.receiveDeferredMessage(1), new CompleteOptions().setTransactionContext(transaction));
        assertThat(stored("orders")).hasSize(1);
        receiver.commitTransaction(transaction);

        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void aCrossEntityTransactionSettlesOnOneQueueAndSendsToAnother() {
        admin.createQueue("invoices");
        given("orders", "a");
        sdk.enableCrossEntityTransactions();
        var receiver = receiver("orders");
        var message = receive(receiver);
        var transaction = receiver.createTransaction();

        receiver.complete(message, new CompleteOptions().setTransactionContext(transaction));
        sender("invoices").sendMessage(new ServiceBusMessage("invoice"), transaction);
        assertThat(stored("invoices")).isEmpty();
        receiver.commitTransaction(transaction);

        assertThat(stored("orders")).isEmpty();
        assertThat(storedBodies("invoices")).containsExactly("invoice");
    }

    @Test
    void anOrdinaryTransactionCannotSpanTwoQueues() {
        admin.createQueue("invoices");
        var sender = sender("orders");
        var transaction = sender.createTransaction();
        sender.sendMessage(new ServiceBusMessage("a"), transaction);
        sender("invoices").sendMessage(new ServiceBusMessage("b"), transaction);

        assertThatThrownBy(() -> sender.commitTransaction(transaction)).hasStackTraceContaining("cannot span");
        assertThat(stored("orders")).isEmpty();
    }

    @Test
    void aCommitFailsOnceALockOfTheTransactionIsLost() {
        given("orders", "a");
        var receiver = receiver("orders");
        var message = receive(receiver);
        var transaction = receiver.createTransaction();
        receiver.complete(message, new CompleteOptions().setTransactionContext(transaction));
        sender("orders").sendMessage(new ServiceBusMessage("b"), transaction);

        time.advance(Duration.ofMinutes(3));

        assertThatThrownBy(() -> receiver.commitTransaction(transaction)).isInstanceOf(ServiceBusException.class);
        assertThat(storedBodies("orders")).containsExactly("a");
    }

    @Test
    void aCrossEntityClientReceivesOnlyFromItsFirstEntity() {
        admin.createQueue("invoices");
        given("orders", "a");
        given("invoices", "b");
        givenInSession("s", "c");
        sdk.enableCrossEntityTransactions();
        receive(receiver("orders"));

        assertThatThrownBy(() -> receive(receiver("invoices"))).hasStackTraceContaining("cannot span");
        assertThatThrownBy(() -> session("s")).hasStackTraceContaining("cannot span");
        sender("invoices").sendMessage(new ServiceBusMessage("d"));
        assertThat(storedBodies("invoices")).containsExactly("b", "d");
    }
}
