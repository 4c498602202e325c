package io.pocketbus.core;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.rules.sql.Selector;
import java.util.function.Predicate;

/**
 * A JMS message selector, such as {@code JMSType = 'order' AND total > 100}. It is immutable and thread-safe.
 *
 * <p>It has the operators of a SQL filter and differs as JMS says: names count case, null is unknown, a boolean is a
 * condition by itself, and comparing unlike types is false. As on Azure, there is no {@code LIKE} or {@code BETWEEN}.
 */
public final class MessageSelector implements Predicate<ServiceBusMessage> {

    private final Selector parsed;

    private MessageSelector(String text) {

        parsed = new Selector(text);
    }

    /**
     * Parses a selector. A blank one selects every message.
     *
     * @throws IllegalArgumentException if it has more than 1,024 characters; a {@link
     *     io.pocketbus.admin.SqlSyntaxException} if it is malformed or unsupported
     */
    public static MessageSelector compile(String text) {
        return new MessageSelector(text);
    }

    /** Tells whether the message is selected. It never fails, whatever the message holds. */
    @Override
    public boolean test(ServiceBusMessage message) {
        return parsed.selects(message);
    }

    /** Returns the text, as it was given. */
    @Override
    public String toString() {
        return parsed.text();
    }
}
