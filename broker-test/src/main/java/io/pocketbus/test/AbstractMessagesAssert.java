package io.pocketbus.test;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on messages in order: those that an entity holds, or that the trace has seen. Each waits for
 * idleness and looks afresh.
 *
 * @param <S> the kind of assertion, which each check returns
 */
public abstract sealed class AbstractMessagesAssert<S extends AbstractMessagesAssert<S>>
        extends AbstractAssert<S, Pocketbus> permits MessagesAssert, EntityAssert, DeadLetterQueueAssert {
    final EntityPath path;
    final Viewer viewer;

    AbstractMessagesAssert(Viewer viewer, EntityPath path, Class<?> selfType) {
        super(viewer.bus(), selfType);
        this.viewer = viewer;
        this.path = path;
    }

    /** Reads the messages: by default, those that the path holds. */
    List<Sighting> read() {
        return Holdings.at(actual, path);
    }

    /** Names them in a failure. */
    String name() {
        return "the messages in '" + path + "'";
    }

    /** Says what else a failure should show. */
    String background() {
        return Holdings.around(actual, path);
    }

    /** Goes on to the messages that this ever happened to at the path. */
    final MessagesAssert history(BrokerEvent.Kind kind) {
        return new MessagesAssert(viewer, path, kind).as(info.description());
    }

    /** Checks that there are none. */
    public S isEmpty() {
        return hasSize(0);
    }

    /** Checks how many there are. */
    public S hasSize(int expected) {
        return has("number", expected, List::size);
    }

    /** Checks all the bodies, as UTF-8 and in order. */
    public S hasBodies(String... expected) {
        return has("bodies", List.of(expected), each(seen -> seen.message().bodyAsString()));
    }

    /** Checks all the bodies, as UTF-8 and in any order. */
    public S hasBodiesInAnyOrder(String... expected) {
        return has(
                "sorted bodies",
                Stream.of(expected).sorted().toList(),
                all -> all.stream()
                        .map(seen -> seen.message().bodyAsString())
                        .sorted()
                        .toList());
    }

    /** Checks all the bodies, in order, as {@link MessageAssert#hasJsonBody} does one. */
    public S hasJsonBodies(Object... expected) {
        return has(
                "JSON bodies", Stream.of(expected).map(Json::expected).toList(), each(seen -> Json.of(seen.message())));
    }

    /** Checks all the message ids, in order. */
    public S hasMessageIds(String... expected) {
        return has("ids", List.of(expected), each(seen -> seen.message().messageId()));
    }

    /** Goes on to the only message, and fails if there is not exactly one. */
    public MessageAssert singleMessage() {
        List<Sighting> all = look();
        check("number", 1, all.size(), all);
        return new MessageAssert(all.get(0));
    }

    /** Goes on to the first message with this id, and fails if there is none. */
    public MessageAssert message(String messageId) {
        List<Sighting> all = look();
        return all.stream()
                .filter(seen -> seen.message().messageId().equals(messageId))
                .findFirst()
                .map(MessageAssert::new)
                .orElseThrow(() -> failure(
                        "Expected the id %s among %s, which are:%s%s%n%s",
                        Sighting.show(messageId), name(), Sighting.list(all), background(), actual.explain(messageId)));
    }

    /** Goes on to AssertJ's assertions on the list of messages. */
    public ListAssert<ServiceBusMessage> messages() {
        return Assertions.assertThat(look().stream().map(Sighting::message).toList())
                .as("%s", name());
    }

    /** Repeats the checks for up to ten seconds of real time, until they pass. */
    public S eventually(Consumer<? super S> checks) {
        Waiting.eventually(() -> checks.accept(myself));
        return myself;
    }

    final S has(String what, Object expected, Function<List<Sighting>, Object> measure) {
        List<Sighting> all = look();
        check(what, expected, measure.apply(all), all);
        return myself;
    }

    static Function<List<Sighting>, Object> each(Function<Sighting, @Nullable Object> part) {
        return all -> all.stream().map(part).toList();
    }

    private List<Sighting> look() {
        viewer.awaitIdle();
        return read();
    }

    private void check(String what, Object expected, Object found, List<Sighting> all) {
        if (!expected.equals(found)) {
            throw failureWithActualExpected(
                    found,
                    expected,
                    "Expected the %s of %s to be %s, but found %s.%nThe messages are:%s%s",
                    what,
                    name(),
                    Sighting.show(expected),
                    Sighting.show(found),
                    Sighting.list(all),
                    background());
        }
    }
}
