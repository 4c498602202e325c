package io.pocketbus.test;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.spi.Delivery;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ObjectAssert;
import org.jspecify.annotations.Nullable;

/** Assertions on one message. */
public final class MessageAssert extends AbstractAssert<MessageAssert, ServiceBusMessage> {
    private final Sighting sighting;

    MessageAssert(Sighting sighting) {
        super(sighting.message(), MessageAssert.class);
        this.sighting = sighting;
    }

    /** Checks the body, read as UTF-8. */
    public MessageAssert hasBody(String expected) {
        return has("body", expected, actual.bodyAsString());
    }

    /** Checks the body's bytes. */
    public MessageAssert hasBody(byte[] expected) {
        return has("body", Arrays.toString(expected), Arrays.toString(actual.body()));
    }

    /** Checks the body against JSON text, or an object written as JSON. Spacing and the order of fields do not count. */
    public MessageAssert hasJsonBody(Object expected) {
        return has("JSON body", Json.expected(expected), Json.of(actual));
    }

    /** Goes on to AssertJ's assertions on the body as text. */
    public AbstractStringAssert<?> body() {
        return Assertions.assertThat(actual.bodyAsString()).as("body of %s", sighting.whereabouts());
    }

    /** Goes on to AssertJ's assertions on the body, read as JSON of this type. */
    public <T> ObjectAssert<T> bodyAsJson(Class<T> type) {
        return new ObjectAssert<>(actual.bodyAsJson(type)).as("body of %s", sighting.whereabouts());
    }

    /** Checks the message id. */
    public MessageAssert hasMessageId(String expected) {
        return has("message id", expected, actual.messageId());
    }

    /** Checks the subject. */
    public MessageAssert hasSubject(@Nullable String expected) {
        return has("subject", expected, actual.subject());
    }

    /** Checks the correlation id. */
    public MessageAssert hasCorrelationId(@Nullable String expected) {
        return has("correlation id", expected, actual.correlationId());
    }

    /** Checks the session id. */
    public MessageAssert hasSessionId(@Nullable String expected) {
        return has("session id", expected, actual.sessionId());
    }

    /** Checks the content type. */
    public MessageAssert hasContentType(@Nullable String expected) {
        return has("content type", expected, actual.contentType());
    }

    /** Checks where replies should go. */
    public MessageAssert hasReplyTo(@Nullable String expected) {
        return has("reply-to address", expected, actual.replyTo());
    }

    /** Checks when the message is, or was, due. */
    public MessageAssert hasScheduledEnqueueTime(@Nullable Instant expected) {
        return has("scheduled time", expected, actual.scheduledEnqueueTime());
    }

    /** Checks that an application property is there with this value, of this type. */
    public MessageAssert hasApplicationProperty(String name, @Nullable Object expected) {
        if (!actual.applicationProperties().containsKey(name)) {
            throw failure("Expected a property %s, but there is none in:%n  %s", Sighting.show(name), sighting);
        }
        return has("property " + Sighting.show(name), expected, sighting.property(name));
    }

    /** Checks that an application property is absent. */
    public MessageAssert doesNotHaveApplicationProperty(String name) {
        if (actual.applicationProperties().containsKey(name)) {
            throw failure("Expected no property %s, but it is in:%n  %s", Sighting.show(name), sighting);
        }
        return this;
    }

    /** Checks how many earlier deliveries counted: 0 for a message that is new. */
    public MessageAssert hasDeliveryCount(int expected) {
        return has("delivery count", expected, sighting.deliveryCount());
    }

    /** Checks whether a held or received message is active, deferred or scheduled. */
    public MessageAssert hasState(ServiceBusMessageState expected) {
        return has("state", expected, sighting.state());
    }

    /** Checks why the message was dead-lettered. */
    public MessageAssert hasDeadLetterReason(@Nullable String expected) {
        return has("dead-letter reason", expected, sighting.property(Delivery.DEAD_LETTER_REASON));
    }

    /** Checks the description beside that reason. */
    public MessageAssert hasDeadLetterErrorDescription(@Nullable String expected) {
        return has("dead-letter description", expected, sighting.property(Delivery.DEAD_LETTER_DESCRIPTION));
    }

    private MessageAssert has(String what, @Nullable Object expected, @Nullable Object found) {
        if (!Objects.equals(expected, found)) {
            throw failureWithActualExpected(
                    found,
                    expected,
                    "Expected the %s to be %s, but it was %s in:%n  %s",
                    what,
                    Sighting.show(expected),
                    Sighting.show(found),
                    sighting);
        }
        return this;
    }
}
