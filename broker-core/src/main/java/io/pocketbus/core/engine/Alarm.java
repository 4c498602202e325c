package io.pocketbus.core.engine;

import io.pocketbus.core.time.DeadlineHeap;
import io.pocketbus.core.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * A deadline on the namespace's {@link Agenda}. An owner of many deadlines keeps one alarm, set no later than the first
 * of them, and lets it ring in vain if that one has gone: so settling a message costs the agenda nothing.
 */
abstract class Alarm extends DeadlineHeap.Entry {
    final Broker broker;

    // The agenda keeps these three.
    long deadline = Nanos.NEVER;
    long order;
    Agenda.@Nullable Arrears postponedIn;

    Alarm(Broker broker) {
        this.broker = broker;
    }

    /** Returns the queue or topic that this alarm acts on, or null for all that forwarding links. */
    abstract @Nullable Destination root();

    /**
     * Acts on what is due. {@link Broker#now} reads the alarm's own time, however late it is noticed. An alarm with
     * much to do stops when the {@link Slice} is spent, and sets itself for the same time again.
     */
    abstract void ring();

    /** Makes sure that the alarm rings no later than the given time, or at the end of this operation if that is past. */
    final void ringBy(long time) {
        if (time < deadline) {
            broker.agenda.set(this, Math.max(time, broker.now), turn());
        }
    }

    /** Returns its place among the alarms of one instant. */
    Agenda.Turn turn() {
        return Agenda.Turn.DEADLINE;
    }

    final void silence() {
        broker.agenda.remove(this);
    }
}
