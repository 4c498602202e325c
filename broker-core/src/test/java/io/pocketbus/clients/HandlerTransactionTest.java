package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusTransaction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A processor never completes a message whose handler left it in a transaction that did not commit. */
class HandlerTransactionTest extends ProcessorFixture {
    @ParameterizedTest
    @ValueSource(strings = {"left open", "closed", "rolled back"})
    void aMessageSettledWithoutACommitComesBackAndTheErrorHandlerSaysWhy(String ending) {
        send("a");
        start(options().onMessage(context -> {
            record(context);
            if (!context.message().bodyAsString().equals("a")) {
                return;
            }
            ServiceBusTransaction transaction = client.beginTransaction();
            context.receiver().completeMessage(context.message(), transaction);
            client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("result"), transaction);
            if (context.message().deliveryCount() > 0) {
                transaction.commit();
            } else if (ending.equals("closed")) {
                transaction.close();
            } else if (ending.equals("rolled back")) {
                transaction.rollback();
            }
        }));
        letProcessorsWork();

        assertThat(handled).containsExactly("a", "a", "result");
        assertThat(errors)
                .singleElement()
                .satisfies(error -> assertThat(error.exception()).hasMessageContaining("without committing"));
        assertThat(remaining("orders")).isZero();
    }

    @Test
    void aHandlerMaySettleOutsideATransactionThatItRolledBack() {
        send("a");
        start(options().onMessage(context -> {
            try (var transaction = client.beginTransaction()) {
                context.receiver().completeMessage(context.message(), transaction);
                client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("never"), transaction);
            }
            context.deadLetter();
        }));
        letProcessorsWork();

        assertThat(errors).isEmpty();
        assertThat(remaining("orders")).isZero();
    }

    @Test
    void withoutAutoCompleteATransactionMayOutliveItsHandler() {
        var batch = client.beginTransaction();
        send("a", "b");
        start(options()
                .autoCompleteMessages(false)
                .onMessage(context -> context.receiver().completeMessage(context.message(), batch)));
        letProcessorsWork();
        batch.commit();

        assertThat(errors).isEmpty();
        assertThat(remaining("orders")).isZero();
    }
}
