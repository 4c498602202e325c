package io.pocketbus.core.policy;

import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.admin.EntityStatus;

/** What an entity's status forbids (ENT-13 to ENT-15). */
public final class Statuses {
    private Statuses() {}

    /** Tells whether the entity is disabled altogether or in the given way. */
    public static boolean is(EntityStatus partlyDisabled, EntityStatus status) {
        return status == partlyDisabled || status == EntityStatus.DISABLED;
    }

    public static void requireNot(EntityStatus partlyDisabled, EntityStatus status, String path) {
        if (is(partlyDisabled, status)) {
            throw new MessagingEntityDisabledException(
                    "Messaging entity '" + path + "' is currently disabled. Its status is " + status
                            + ". Update it to be active; its messages are kept meanwhile.");
        }
    }
}
