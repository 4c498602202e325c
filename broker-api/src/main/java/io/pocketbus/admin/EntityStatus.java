package io.pocketbus.admin;

/** Whether an entity accepts sends and receives. The first four can be set; only Azure reports the others. */
public enum EntityStatus {
    /** Sends and receives work. */
    ACTIVE("Active"),
    /** Sends and receives are refused. Messages are kept. */
    DISABLED("Disabled"),
    /** Sends are refused. Not for subscriptions. */
    SEND_DISABLED("SendDisabled"),
    /** Receives are refused. Not for topics. */
    RECEIVE_DISABLED("ReceiveDisabled"),
    /** Azure is creating the entity. */
    CREATING("Creating"),
    /** Azure is deleting the entity. */
    DELETING("Deleting"),
    /** Azure is renaming the entity. */
    RENAMING("Renaming"),
    /** Azure is restoring the entity. */
    RESTORING("Restoring"),
    /** Azure does not know the entity's status. */
    UNKNOWN("Unknown");

    private final String azureName;

    EntityStatus(String azureName) {
        this.azureName = azureName;
    }

    /**
     * Returns the status that Azure spells so, ignoring case.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static EntityStatus fromAzureName(String name) {
        for (EntityStatus status : values()) {
            if (status.azureName.equalsIgnoreCase(name)) {
                return status;
            }
        }
        throw new IllegalArgumentException(
                "status must be Active, Disabled, SendDisabled or ReceiveDisabled, but was " + name + ".");
    }

    /** Returns Azure's spelling, such as {@code SendDisabled}. */
    public String azureName() {
        return azureName;
    }

    /** Returns whether an entity can be created with this status or updated to it. */
    public boolean isSettable() {
        return this == ACTIVE || this == DISABLED || this == SEND_DISABLED || this == RECEIVE_DISABLED;
    }
}
