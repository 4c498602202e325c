package io.pocketbus.proof.concurrency;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.util.List;

/** What an unreliable application does with the messages of an entity or its dead-letter queue. */
record Handling(Source source, boolean readsDeadLetters, Ledger ledger) {

    boolean usesSessions() {
        return source.hasSessions && !readsDeadLetters;
    }

    /** Returns what {@link #deleted} needs to know from before the receive. */
    int latestFinished(ServiceBusReceiver receiver) {
        return usesSessions() ? ledger.latestFinished(receiver.session().sessionId()) : -1;
    }

    void deleted(List<ServiceBusReceivedMessage> messages, int latestFinished) {
        int earlier = latestFinished;
        for (ServiceBusReceivedMessage message : messages) {
            finished(message, earlier, Incident.DELETED_ON_RECEIPT);
            earlier = number(message);
        }
    }

    /**
     * Settles a message that has been in hand since the given time, or leaves it to its lock. Returns false if it will
     * come again, so that finishing a later message of its session would now be the application's own disorder.
     */
    boolean settle(ServiceBusReceiver receiver, ServiceBusReceivedMessage message, long since) {
        if (Chance.oneIn(500)) {
            return false;
        }
        if (Chance.oneIn(5000)) {
            Chance.pause(10, 70);
        }
        if (Chance.oneIn(100)) {
            renew(receiver, message);
        }
        int earlier = latestFinished(receiver);
        boolean abandons = Chance.oneIn(20);
        long until = System.nanoTime();
        if (abandons) {
            receiver.abandonMessage(message);
        } else if (!readsDeadLetters && Chance.oneIn(100)) {
            receiver.deadLetterMessage(message);
        } else {
            complete(receiver, message);
            finished(message, earlier, Incident.COMPLETED);
        }
        ledger.held(number(message), message, since, until);
        if (usesSessions()) {
            ledger.held(message.sessionId(), receiver, since, until);
        }
        return !abandons;
    }

    private void complete(ServiceBusReceiver receiver, ServiceBusReceivedMessage message) {
        try {
            receiver.completeMessage(message);
        } catch (ServiceBusException e) {
            // A completion that is interrupted while it waits for the disk is in doubt.
            if (e.getCause() instanceof InterruptedException) {
                ledger.completing(number(message), 1);
            }
            throw e;
        }
    }

    private void renew(ServiceBusReceiver receiver, ServiceBusReceivedMessage message) {
        if (usesSessions()) {
            receiver.session().renewLock();
        } else {
            receiver.renewMessageLock(message);
        }
    }

    private void finished(ServiceBusReceivedMessage message, int earlier, Incident how) {
        if (usesSessions()) {
            ledger.finishedAfter(earlier, message.sessionId(), number(message));
        }
        ledger.end(number(message), readsDeadLetters ? Incident.DEAD_LETTERED : how);
    }

    private static int number(ServiceBusReceivedMessage message) {
        return Integer.parseInt(message.subject());
    }
}
