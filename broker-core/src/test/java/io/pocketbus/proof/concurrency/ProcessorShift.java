package io.pocketbus.proof.concurrency;

import io.pocketbus.AbstractProcessorOptions;
import io.pocketbus.ErrorContext;
import io.pocketbus.MessageContext;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.time.Duration;
import java.util.List;

/** The life of one processor with random options: it is started, resized, stopped, restarted and closed under load. */
final class ProcessorShift {
    private final Handling handling;
    private final Findings findings;
    private final boolean deletes = Chance.oneIn(4);

    ProcessorShift(Handling handling, Findings findings) {
        this.handling = handling;
        this.findings = findings;
    }

    void run(ServiceBusClient client) {
        ServiceBusProcessor processor = create(client);
        do {
            processor.start();
            Chance.pause(0, 5);
            processor.updateConcurrency(Chance.between(1, 3));
            processor.updatePrefetchCount(prefetchCount());
            Chance.pause(0, 5);
            despiteInterrupts(processor::stop);
        } while (Chance.oneIn(3));
        despiteInterrupts(processor::close);
    }

    private ServiceBusProcessor create(ServiceBusClient client) {
        if (handling.usesSessions()) {
            SessionProcessorOptions.Builder options = SessionProcessorOptions.builder()
                    .maxConcurrentSessions(Chance.between(1, 3))
                    .sessionIdleTimeout(Chance.millis(1, 2));
            return handling.source().processor(client, configure(options).build());
        }
        ProcessorOptions.Builder options = ProcessorOptions.builder().maxConcurrentCalls(Chance.between(1, 3));
        if (handling.readsDeadLetters()) {
            options.subQueue(ServiceBusSubQueue.DEAD_LETTER);
        }
        return handling.source().processor(client, configure(options).build());
    }

    private <B extends AbstractProcessorOptions.Builder<B>> B configure(B options) {
        return options.receiveMode(deletes ? ServiceBusReceiveMode.RECEIVE_AND_DELETE : ServiceBusReceiveMode.PEEK_LOCK)
                .autoCompleteMessages(false)
                .prefetchCount(prefetchCount())
                .maxAutoLockRenewalDuration(Chance.oneIn(2) ? Duration.ZERO : Duration.ofMinutes(1))
                .onMessage(this::handle)
                .onError(this::failed);
    }

    private static int prefetchCount() {
        return Chance.oneIn(2) ? 0 : Chance.between(1, 10);
    }

    private void handle(MessageContext context) {
        findings.note(Incident.HANDLED_BY_PROCESSOR);
        if (deletes) {
            // A handler cannot tell when its message was received, so only the events can show its order.
            handling.deleted(List.of(context.message()), -1);
        } else if (!handling.settle(context.receiver(), context.message(), System.nanoTime())
                && handling.usesSessions()) {
            context.releaseSession();
        }
    }

    private void failed(ErrorContext error) {
        Throwable failure = error.exception();
        if (!(failure instanceof MessageLockLostException || failure instanceof SessionLockLostException)) {
            findings.fault(failure);
        }
    }

    private static void despiteInterrupts(Runnable wait) {
        while (true) {
            try {
                wait.run();
                return;
            } catch (ServiceBusException e) {
                if (!Thread.interrupted()) {
                    throw e;
                }
            }
        }
    }
}
