package io.pocketbus.core.engine;

import io.pocketbus.core.time.DeadlineHeap;
import io.pocketbus.core.time.Nanos;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A namespace's alarms, rung in order of time.
 *
 * <p>When more is due than fits one {@link Slice}, an entity falls into arrears: its alarms wait, in their order, for
 * an operation that concerns it, while operations on other entities go ahead. Nobody can tell, since nothing reads or
 * changes an entity before its arrears are worked off. The entities that forwarding links fall behind together.
 */
final class Agenda {
    /** The scope of all that forwarding links. No entity can have this name. */
    private static final String FORWARDING = "*forwarding";

    private final Broker broker;
    private final DeadlineHeap<Alarm> upcoming = new DeadlineHeap<>();

    /** By scope: a queue's or topic's name, or {@link #FORWARDING}. The one whose turn it is comes first. */
    private final Map<String, Arrears> arrears = new LinkedHashMap<>();

    private long alarmsSet;

    /** Kept ready, as every operation asks for it twice. */
    private long firstDeadline = Nanos.NEVER;

    Agenda(Broker broker) {
        this.broker = broker;
    }

    /** Returns when there is next something to do, which with arrears is in the past. */
    long firstDeadline() {
        return firstDeadline;
    }

    void set(Alarm alarm, long deadline, Turn turn) {
        set(alarm, deadline, turn.offset + alarmsSet++);
    }

    void remove(Alarm alarm) {
        Arrears late = alarm.postponedIn;
        (late == null ? upcoming : late.alarms).remove(alarm);
        alarm.deadline = Nanos.NEVER;
        alarm.postponedIn = null;
        if (late != null && late.alarms.firstDeadline() == Nanos.NEVER) {
            arrears.remove(late.owner);
            late.lines.forEach(broker.lines::add);
        }
        noteFirstDeadline();
    }

    /** Rings what has fallen due, then the arrears that concern the scope, for as long as the slice lasts. */
    void ringDue(String scope) {
        long present = broker.now;
        if (firstDeadline > present) {
            return;
        }
        try {
            for (Alarm alarm = next(present, scope); alarm != null; alarm = next(present, scope)) {
                ring(alarm);
            }
        } finally {
            broker.now = present;
        }
    }

    /** Tells whether an operation with this scope has arrears to work off first. */
    boolean isBehind(String scope) {
        return arrearsFor(scope) != null;
    }

    /** Returns the narrowest scope that covers this one's arrears, or null if it has none. */
    @Nullable
    String scopeOfArrears(String scope) {
        Arrears late = arrearsFor(scope);
        if (late == null) {
            return null;
        }
        return scope.equals(Broker.EVERY_ENTITY) && arrears.size() == 1 ? late.owner : scope;
    }

    /** If the line's entity is in arrears, keeps the line until they are worked off and returns true. */
    boolean holdsBack(WaitingLine<?> line) {
        Arrears late = arrearsOf(line.store.root());
        return late != null && late.lines.add(line);
    }

    void clear() {
        for (Arrears late : List.copyOf(arrears.values())) {
            clear(late.alarms);
        }
        clear(upcoming);
    }

    private void clear(DeadlineHeap<Alarm> alarms) {
        for (Alarm alarm = alarms.firstDueBy(Nanos.NEVER); alarm != null; alarm = alarms.firstDueBy(Nanos.NEVER)) {
            remove(alarm);
        }
    }

    private void set(Alarm alarm, long deadline, long order) {
        remove(alarm);
        alarm.deadline = deadline;
        alarm.order = order;
        upcoming.add(alarm, deadline, order);
        noteFirstDeadline();
    }

    private @Nullable Alarm next(long present, String scope) {
        for (Alarm due = upcoming.firstDueBy(present); due != null; due = upcoming.firstDueBy(present)) {
            if (!broker.slice.isSpent() && arrearsOf(due.root()) == null) {
                return due;
            }
            postpone(due);
        }
        Arrears late = broker.slice.isSpent() ? null : arrearsFor(scope);
        return late == null ? null : late.alarms.firstDueBy(present);
    }

    private void ring(Alarm alarm) {
        long order = alarm.order;
        broker.now = alarm.deadline;
        remove(alarm);
        alarm.ring();
        if (alarm.deadline == broker.now) {
            set(alarm, broker.now, Math.min(order, Turn.UNFINISHED.offset + alarmsSet++));
        }
    }

    private void postpone(Alarm alarm) {
        String owner = ownerOf(alarm.root());
        Arrears earlier = arrears.remove(owner);
        Arrears late = earlier == null ? new Arrears(owner) : earlier;
        arrears.put(owner, late);
        upcoming.remove(alarm);
        late.alarms.add(alarm, alarm.deadline, alarm.order);
        alarm.postponedIn = late;
        noteFirstDeadline();
    }

    private @Nullable Arrears arrearsFor(String scope) {
        if (arrears.isEmpty()) {
            return null;
        }
        if (scope.equals(Broker.EVERY_ENTITY)) {
            return arrears.values().iterator().next();
        }
        return arrears.get(ownerOf(scope));
    }

    private @Nullable Arrears arrearsOf(@Nullable Destination root) {
        return arrears.isEmpty() ? null : arrears.get(ownerOf(root));
    }

    private String ownerOf(@Nullable Destination root) {
        return root == null ? FORWARDING : ownerOf(root.name);
    }

    private String ownerOf(String name) {
        return broker.forwarder.links(name) ? FORWARDING : name.toLowerCase(Locale.ROOT);
    }

    private void noteFirstDeadline() {
        firstDeadline = arrears.isEmpty() ? upcoming.firstDeadline() : 0;
    }

    /** The order of the alarms of one instant. Those with the same turn ring in the order they were set. */
    enum Turn {
        CHORE(-3),
        UNFINISHED(-2),
        FORWARDING(-1),
        DEADLINE(0);

        private final long offset;

        Turn(long rank) {
            offset = rank << 61;
        }
    }

    /** The overdue alarms of one entity, or of all that forwarding links, and the receivers that wait behind them. */
    static final class Arrears {
        private final String owner;
        private final DeadlineHeap<Alarm> alarms = new DeadlineHeap<>();
        private final List<WaitingLine<?>> lines = new ArrayList<>();

        private Arrears(String owner) {
            this.owner = owner;
        }
    }
}
