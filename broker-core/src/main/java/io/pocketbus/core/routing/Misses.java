package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.entity.Roster;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.core.runtime.Report;
import java.time.Instant;
import java.util.AbstractList;
import java.util.BitSet;
import java.util.List;

/**
 * The subscriptions that a message did not reach. Saying why means running their rules again, so that is left to
 * whoever reads the events.
 *
 * @param reached the places in the roster of the other subscriptions
 */
record Misses(long firstNumber, Publication publication, long at, Roster roster, BitSet reached) implements Report {
    private static final long WEIGHT = 176;

    @Override
    public ServiceBusMessage message() {
        return publication.message();
    }

    @Override
    public long lastNumber() {
        return firstNumber + count() - 1;
    }

    @Override
    public int count() {
        return roster.members().size() - reached.cardinality();
    }

    @Override
    public List<BrokerEvent> events() {
        Instant time = publication.timeline().instantAt(at);
        int[] places = new int[count()];
        for (int i = 0, place = -1; i < places.length; i++) {
            place = reached.nextClearBit(place + 1);
            places[i] = place;
        }
        return new AbstractList<>() {
            @Override
            public BrokerEvent get(int index) {
                Roster.Member missed = roster.members().get(places[index]);
                return EventDetails.because(missed.explainMiss(publication))
                        .toEvent(firstNumber + index, Kind.FILTERED_OUT, time, missed.path(), message(), 0, 0);
            }

            @Override
            public int size() {
                return places.length;
            }
        };
    }

    @Override
    public long weight() {
        return WEIGHT + reached.size() / Byte.SIZE;
    }
}
