package io.pocketbus.test;

import io.pocketbus.ServiceBusMessage;

/** JSON as maps, lists and values, so that spacing and the order of fields do not count. */
final class Json {
    private Json() {}

    /** Reads what a test expects: a string is JSON text, and anything else is written as JSON first. */
    static Object expected(Object value) {
        ServiceBusMessage carrier =
                value instanceof String text ? ServiceBusMessage.of(text) : ServiceBusMessage.ofJson(value);
        try {
            return carrier.bodyAsJson(Object.class);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The expected body is not JSON: " + Sighting.show(value), e);
        }
    }

    /** Reads a body. One that is not JSON gives a value that equals no JSON. */
    static Object of(ServiceBusMessage message) {
        try {
            return message.bodyAsJson(Object.class);
        } catch (IllegalArgumentException e) {
            return Unreadable.NOT_JSON;
        }
    }

    private enum Unreadable {
        NOT_JSON
    }
}
