package io.pocketbus;

import java.util.Objects;

/**
 * An AMQP symbol: a name that the protocol keeps apart from a string.
 *
 * @param value the name
 */
public record AmqpSymbol(String value) {
    /** Checks that there is a name. */
    public AmqpSymbol {
        Objects.requireNonNull(value, "value");
    }

    @Override
    public String toString() {
        return value;
    }
}
