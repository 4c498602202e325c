package io.pocketbus.amqp.links;

import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/**
 * Where a link leads, without the scheme, host and slashes that some SDKs add (WIRE-6).
 *
 * @param path the rest, such as {@code orders/$management}
 */
public record Address(String path) {
    private static final String MANAGEMENT = "/$management";

    /** Reads the address of a link's source or target. */
    public static Address parse(@Nullable String address) {
        if (address == null) {
            return new Address("");
        }
        int scheme = address.indexOf("://");
        int start = scheme < 0 ? 0 : address.indexOf('/', scheme + "://".length());
        if (start < 0) {
            return new Address("");
        }
        int end = address.length();
        while (start < end && address.charAt(start) == '/') {
            start++;
        }
        while (start < end && address.charAt(end - 1) == '/') {
            end--;
        }
        return new Address(address.substring(start, end));
    }

    /** Tells whether this is the node that takes tokens. */
    public boolean isTokenNode() {
        return path.equalsIgnoreCase("$cbs");
    }

    /** Tells whether this is an entity's management node. */
    public boolean isManagementNode() {
        return path.regionMatches(true, path.length() - MANAGEMENT.length(), MANAGEMENT, 0, MANAGEMENT.length());
    }

    /**
     * Returns the entity at this address, or the one that its management node manages.
     *
     * @throws IllegalArgumentException if the address names none
     */
    public EntityPath entity() {
        return EntityPath.parse(isManagementNode() ? path.substring(0, path.length() - MANAGEMENT.length()) : path);
    }
}
