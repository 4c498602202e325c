package io.pocketbus.proof.concurrency;

import io.pocketbus.proof.concurrency.Findings.Incident;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * One entity as its senders and receivers saw it. A thread may report long after the fact, so each check uses only
 * what is certain: a call took effect between its start and its return.
 */
final class Ledger {
    private static final int REMEMBERED_HOLDS = 1 << 14;

    /** A span, in {@link System#nanoTime}, throughout which the holder certainly had the lock. */
    private record Hold(Object locked, Object holder, long from, long until) {}

    private final Source source;
    private final Findings findings;
    private final BitSet sent = new BitSet();
    private final BitSet acknowledged = new BitSet();
    private final BitSet arrived = new BitSet();
    private final BitSet completed = new BitSet();
    private final BitSet deleted = new BitSet();
    private final Map<Integer, Integer> unansweredCompletions = new HashMap<>();
    private final BitSet ended = new BitSet();
    private final BitSet overtaken = new BitSet();
    private final BitSet restored = new BitSet();
    private final Map<String, Integer> latestFinished = new HashMap<>();
    private final Hold[] holds = new Hold[REMEMBERED_HOLDS];
    private long unansweredCredit;

    Ledger(Source source, Findings findings) {
        this.source = source;
        this.findings = findings;
    }

    synchronized void sending(int first, int count) {
        sent.set(first, first + count);
    }

    synchronized void acknowledged(int first, int count) {
        acknowledged.set(first, first + count);
    }

    /** Hears from the events that the entity has the message, which decides a send that was never answered. */
    synchronized void arrived(int number) {
        if (!sent.get(number) || arrived.get(number)) {
            findings.fault("Message " + number + " arrived in " + source + " twice, or uncommitted.");
        }
        arrived.set(number);
    }

    /** Hears from the events how a receiver took the message out. */
    synchronized void departed(int number, boolean onReceipt) {
        (onReceipt ? deleted : completed).set(number);
    }

    synchronized void completing(int number, int change) {
        unansweredCompletions.merge(number, change, (before, more) -> before + more == 0 ? null : before + more);
    }

    synchronized void deleting(int change) {
        unansweredCredit += change;
    }

    synchronized void end(int number, Incident how) {
        if (!sent.get(number) || ended.get(number)) {
            findings.fault("Message " + number + " of " + source + " was " + how + ", but was over or never sent.");
        }
        ended.set(number);
        findings.note(how);
    }

    /** Records that a message or a session was locked, which a settlement that succeeds at the end proves. */
    synchronized void held(Object locked, Object holder, long from, long until) {
        int slot = Math.floorMod(locked.hashCode(), REMEMBERED_HOLDS);
        Hold other = holds[slot];
        if (other != null
                && other.locked().equals(locked)
                && !other.holder().equals(holder)
                && other.from() < until
                && from < other.until()) {
            findings.fault("Two receivers of " + source + " held " + locked + " at once.");
        }
        holds[slot] = new Hold(locked, holder, from, until);
    }

    /** Returns the latest message that the session has finished. To be read before the call that finishes the next. */
    synchronized int latestFinished(String session) {
        return latestFinished.getOrDefault(session, -1);
    }

    synchronized void finishedAfter(int earlier, String session, int number) {
        if (number < earlier) {
            overtaken.set(number);
        }
        latestFinished.merge(session, number, Math::max);
    }

    /** Excuses a message that was deleted for a receive that gave up: its session may have moved on before its return. */
    synchronized void restored(int number) {
        restored.set(number);
        deleted.clear(number);
    }

    /** Reports the messages that never ended, or ended out of order. */
    synchronized void close() {
        arrived.stream()
                .filter(number -> !acknowledged.get(number))
                .forEach(number -> findings.note(Incident.SENT_UNANSWERED));
        BitSet missing = (BitSet) acknowledged.clone();
        missing.or(arrived);
        missing.andNot(ended);
        BitSet lost = new BitSet();
        missing.stream().filter(number -> !wentToACutClient(number)).forEach(lost::set);
        overtaken.andNot(restored);
        report(lost, "were lost");
        report(overtaken, "were overtaken within their session");
    }

    /** A client that was cut off excuses only what it had asked for: this completion, or so many deletions. */
    private boolean wentToACutClient(int number) {
        if (completed.get(number) && unansweredCompletions.containsKey(number)) {
            findings.note(Incident.COMPLETED_UNANSWERED);
        } else if (deleted.get(number) && unansweredCredit-- > 0) {
            findings.note(Incident.DELETED_UNSEEN);
        } else {
            return false;
        }
        return true;
    }

    private void report(BitSet messages, String fate) {
        if (!messages.isEmpty()) {
            findings.fault(messages.cardinality() + " messages of " + source + " " + fate + ", first number "
                    + messages.nextSetBit(0) + ".");
        }
    }
}
