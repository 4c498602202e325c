package io.pocketbus.core.policy;

import java.util.UUID;

/**
 * The names of the entities that JMS clients create. Each has a {@code $}, which no other name can (ENT-2), so the name
 * alone tells how long such an entity lives.
 */
public final class JmsEntityNames {
    private static final String TEMPORARY = "temporary$";
    private static final String DURABLE = "$D";
    private static final String NON_DURABLE = "$ND";
    private static final int LONGEST_PART = 256;

    private JmsEntityNames() {}

    /** Returns a name for a temporary queue or topic, which has never been used. */
    public static String newTemporary() {
        return TEMPORARY + UUID.randomUUID();
    }

    public static boolean isTemporary(String name) {
        return name.startsWith(TEMPORARY);
    }

    /** Returns Azure's name for a JMS subscription. The client id is empty if the subscription belongs to none. */
    public static String subscription(String name, String clientId, boolean durable) {
        check("name of a JMS subscription", name);
        check("client id of a JMS subscription", clientId);
        return name + "$" + clientId + (durable ? DURABLE : NON_DURABLE);
    }

    public static boolean isNonDurableSubscription(String name) {
        return name.endsWith(NON_DURABLE);
    }

    private static void check(String what, String part) {
        if (part.length() > LONGEST_PART || part.chars().anyMatch(c -> c == '/' || Character.isISOControl(c))) {
            throw new IllegalArgumentException("The " + what + " becomes part of its path, so it must have at most "
                    + LONGEST_PART + " characters and no / or control character, but was '"
                    + Names.plain(Names.shorten(part)) + "'.");
        }
    }
}
