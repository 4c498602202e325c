package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.core.Tier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bytes that the broker keeps with a session. */
class SessionStateTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("SES-17")
    void stateOutlivesTheMessagesAndPassesToTheNextHolder(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        try (var first = steps.sessionReceiver("s")) {
            assertThat(first.session().getState()).isNull();
            first.completeMessage(expect(first, "a"));
            first.session().setState(new byte[] {1, 2});
        }

        assertThat(steps.sessionReceiver("s").session().getState()).containsExactly(1, 2);
        assertThat(steps.sessionReceiver("other").session().getState()).isNull();
    }

    @OnEachKind
    @Proves("SES-17")
    void nullClearsTheState(Kind kind) {
        var session = withSessions(kind).sessionReceiver("s").session();
        session.setState(new byte[] {1});

        session.setState(null);

        assertThat(session.getState()).isNull();
    }

    @Test
    @Proves("SES-17")
    void theBrokerKeepsItsOwnCopy() {
        var session = withSessions(Kind.QUEUE).sessionReceiver("s").session();
        byte[] state = {1};
        session.setState(state);

        state[0] = 2;
        session.getState()[0] = 3;

        assertThat(session.getState()).containsExactly(1);
    }

    @Test
    @Proves("SES-17")
    void stateCountsTowardTheEntitysSize() {
        Entity steps = withSessions(Kind.QUEUE);
        var session = steps.sessionReceiver("s").session();

        session.setState(new byte[100 * KB]);
        session.setState(new byte[10 * KB]);
        eventually(
                () -> assertThat(admin().getQueueRuntimeProperties(steps.name()).sizeInBytes())
                        .isBetween(10L * KB, 11L * KB));

        session.setState(null);
        eventually(
                () -> assertThat(admin().getQueueRuntimeProperties(steps.name()).sizeInBytes())
                        .isZero());
    }

    @OnEachKind
    @Proves({"SES-17", "ENT-12"})
    void aFullEntityTakesNoMoreStateButLetsItBeCleared(Kind kind) {
        Entity steps = withSessions(kind);
        var session = steps.sessionReceiver("s").session();
        session.setState(new byte[KB]);
        fill(steps);

        assertThrows(ServiceBusQuotaExceededException.class, () -> session.setState(new byte[100 * KB]));

        session.setState(null);
        sendInSession(steps, "s", "a");
    }

    @ParameterizedTest
    @CsvSource({"STANDARD, 262144", "PREMIUM, 104857600"})
    @Proves("SES-18")
    void stateIsLimitedByTheTier(Tier tier, int limit) {
        needs(tier);
        needsInProcess("framing makes the exact limit unknown on a network");
        var session = withSessions(Kind.QUEUE).sessionReceiver("s").session();

        assertThrows(MessageSizeExceededException.class, () -> session.setState(new byte[limit + 1]));
        assertThat(session.getState()).isNull();

        session.setState(new byte[limit]);
    }
}
