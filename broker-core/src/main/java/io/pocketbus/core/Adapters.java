package io.pocketbus.core;

import io.pocketbus.core.config.ConfigFile;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.core.jms.JmsClient;
import io.pocketbus.core.jms.JmsConnection;
import io.pocketbus.spi.Connection;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** What endpoints and test frameworks need of a namespace. Applications have no need of it. */
public final class Adapters {
    private Adapters() {}

    /** Opens a connection to the namespace's engine, for an adapter that translates another protocol to it. */
    public static Connection connect(Pocketbus bus) {
        return bus.connect();
    }

    /**
     * Opens a JMS connection to the namespace's engine.
     *
     * @throws io.pocketbus.ServiceBusException if the tier lacks the mode that the client asks for, or its id is in use
     */
    public static JmsConnection connectJms(Pocketbus bus, JmsClient client) {
        return new JmsConnection(() -> connect(bus), bus.broker().jmsEntities(), bus.tier(), client);
    }

    /** Returns the namespace's hooks for faults and waiting. */
    public static Hooks hooks(Pocketbus bus) {
        bus.broker().applyDeadlines();
        return bus.broker().hooks();
    }

    /** Returns a view of the namespace for tools that show it. */
    public static Inspector inspector(Pocketbus bus) {
        return new Inspector(bus.broker());
    }

    /** Writes {@link Pocketbus#configJson()} piece by piece, so that the writer can refuse a text that is too long. */
    public static void writeConfig(Pocketbus bus, Writer out) throws IOException {
        ConfigFile.describe(bus.broker(), out);
    }

    /** Returns a message's events as {@link Pocketbus#explain} does, without reading every entity for its copies. */
    public static MessageTrace eventsOf(Pocketbus bus, String messageId) {
        return bus.trace().of(messageId, null, List.of());
    }

    /** Switches the namespace's trace on, unless it already is. */
    public static void startTrace(Pocketbus bus) {
        bus.trace().start();
    }

    /** Tells whether the namespace's builder was given a dialect, rather than left to the default. */
    public static boolean isDialectNamed(Pocketbus bus) {
        return bus.isDialectNamed();
    }

    /**
     * Returns the first {@link BrokerEvent.Kind#DIALECTS_DIFFER} event of each case that has decided a message's fate
     * since the namespace was created or reset. It needs no trace, and still answers after the namespace has closed.
     */
    public static List<BrokerEvent> dialectCasesMet(Pocketbus bus) {
        return bus.broker().events().dialectCasesMet();
    }
}
