package io.pocketbus.bench;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Filter;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.workload.OneThread;
import io.pocketbus.bench.workload.Pipelines;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A broker that delivers the wrong messages gets no figure. */
class ArrivalChecksTest {
    @Test
    void aRoundTripNoticesAWrongMessage() throws Exception {
        assertThatIllegalStateException().isThrownBy(OneThread.roundTrips(new Repeating(), 0)::run);
    }

    @Test
    void aPipelineNoticesAWrongMessage() throws Exception {
        Pipelines pipelines = Pipelines.onQueue(new Repeating(), 2);

        assertThatIllegalStateException().isThrownBy(() -> pipelines.round(Duration.ZERO));
    }

    @Test
    void aSubscriberNoticesAMessageThatItsFilterExcludes() {
        assertThatIllegalStateException()
                .isThrownBy(() -> OneThread.publishing(new Repeating(), 1, i -> new Filter.Books(5, 10), 20));
    }

    @Test
    void aSubscriberThatIsDueNothingNoticesAMessage() {
        assertThatIllegalStateException()
                .isThrownBy(() -> OneThread.publishing(new Repeating(), 1, i -> new Filter.Books(50, 60), 20))
                .withMessageContaining("not due");
    }

    @Test
    void aSessionNoticesAMessageOutOfPlace() throws Exception {
        Pipelines pipelines = Pipelines.onSessions(new Repeating(), 1);

        assertThatThrownBy(() -> pipelines.round(Duration.ZERO)).hasMessageContaining("the place in the session");
    }

    /** Ignores filters, and on a queue delivers order 6 again in place of order 7. */
    private static final class Repeating implements Broker {
        private final Broker bare = new BareBroker();

        @Override
        public Queue queue(String name, boolean sessions) throws Exception {
            Queue queue = bare.queue(name, sessions);
            return new Queue() {
                @Override
                public Producer producer() throws Exception {
                    Producer producer = queue.producer();
                    return number -> producer.send(number == 7 ? 6 : number);
                }

                @Override
                public Consumer consumer() throws Exception {
                    return queue.consumer();
                }
            };
        }

        @Override
        public Topic topic(String name) throws Exception {
            return bare.topic(name);
        }

        @Override
        public void stop() {}
    }
}
