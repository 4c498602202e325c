package io.pocketbus.core.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An event's particulars are fields, and its number is a place to resume from. */
class EventFieldsTest extends TracedNamespace {
    @Test
    void aDeadLetteringHasItsReasonDescriptionAndSource() {
        queue("q", o -> o);
        send("q", message());
        var receiver = receiver("q");
        receiver.deadLetterMessage(poll(receiver).get(0), "Broken", "on purpose");

        assertThat(events(Kind.DEAD_LETTERED))
                .extracting(BrokerEvent::reason, BrokerEvent::description, BrokerEvent::source, BrokerEvent::detail)
                .containsExactly(tuple("Broken", "on purpose", "q", "Broken: on purpose"));
    }

    @Test
    void aCopyAndAFailureNameTheirRule() {
        bus.admin().createTopic("t");
        bus.admin().createSubscription("t", "s");
        bus.admin().createRule("t", "s", "large", new SqlRuleFilter("total > 100"));
        send("t", message().applicationProperty("total", "many"));

        assertThat(events(Kind.COPIED)).extracting(BrokerEvent::rule).containsExactly("$Default");
        assertThat(events(Kind.RULE_FAILED))
                .extracting(BrokerEvent::rule, BrokerEvent::reason)
                .containsExactly(tuple("large", "FilterException"));
    }

    @Test
    void aForwardNamesBothEnds() {
        queue("to", o -> o);
        queue("from", o -> o.forwardTo("to"));
        send("from", message());

        assertThat(events(Kind.FORWARDED)).extracting(BrokerEvent::destination).containsExactly("to");
        assertThat(events(Kind.ACCEPTED)).extracting(BrokerEvent::source).containsExactly(null, "from");
    }

    @Test
    void aMessageTooLargeToScheduleIsTracedWithItsException() {
        queue("q", o -> o);
        ServiceBusMessage huge = message().body(new byte[2 << 20]).build();

        var refusal = assertThrows(
                MessageSizeExceededException.class,
                () -> bus.client()
                        .getQueueSender("q")
                        .scheduleMessage(huge, time.now().plusSeconds(1)));

        assertThat(events(Kind.REFUSED)).extracting(BrokerEvent::exception).containsExactly(refusal);
    }

    @Test
    void aReaderResumesFromANumberEvenAmongAMessagesMisses() {
        bus.admin().createTopic("t");
        for (int i = 0; i < 4; i++) {
            bus.admin().createSubscription("t", "s" + i);
            bus.admin().deleteRule("t", "s" + i, "$Default");
        }
        send("t", message());
        send("t", message());

        List<BrokerEvent> read = new ArrayList<>(bus.eventsAfter(0, 3));
        while (read.size() < 12) {
            List<BrokerEvent> page = bus.eventsAfter(read.get(read.size() - 1).number(), 3);
            assertThat(page).hasSize(3);
            read.addAll(page);
        }

        assertThat(read).isEqualTo(bus.history().events());
        assertThat(read).extracting(BrokerEvent::number).startsWith(1L, 2L, 3L).endsWith(12L);
        assertThat(bus.eventsAfter(12, 3)).isEmpty();
    }

    @Test
    void theDialectCasesThatDecidedAFateAreKnownWithoutATraceUntilAReset() {
        rebuild(b -> b.trace(false));
        queue("steps", o -> o.requiresSession(true));
        send("steps", message());
        send("steps", message());

        assertThat(Adapters.dialectCasesMet(bus))
                .extracting(BrokerEvent::dialectCase)
                .containsExactly(Dialect.Case.MISSING_SESSION_ID);
        bus.reset();
        assertThat(Adapters.dialectCasesMet(bus)).isEmpty();
    }

    private List<BrokerEvent> events(Kind kind) {
        return bus.history().events().stream()
                .filter(event -> event.kind() == kind)
                .toList();
    }
}
