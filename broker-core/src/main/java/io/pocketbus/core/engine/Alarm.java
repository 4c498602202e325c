package io.pocketbus.core.engine;

import io.pocketbus.core.time.DeadlineHeap;

/**
 * A deadline on the namespace's agenda. An owner of many deadlines keeps one alarm, set no later than the first of
 * them, and lets it ring in vain if that one has gone: so settling a message costs the agenda nothing.
 */
abstract class Alarm extends DeadlineHeap.Entry {
    final Broker broker;

    Alarm(Broker broker) {
        this.broker = broker;
    }

    /** Acts on what is due. {@link Broker#now} reads the alarm's own time, however late it is noticed. */
    abstract void ring();

    /** Makes sure that the alarm rings no later than the deadline. */
    final void ringBy(long deadline) {
        if (deadline < broker.agenda.deadlineOf(this)) {
            broker.agenda.remove(this);
            broker.agenda.add(this, deadline);
        }
    }

    final void silence() {
        broker.agenda.remove(this);
    }
}
