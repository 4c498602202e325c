package io.pocketbus.core.delivery;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Which messages of a sub-queue have been reported as passed over by the latest selectors. A client that opens a consumer
 * for each receive would otherwise fill the trace with its backlog, again and again.
 */
final class PassedOver {
    private static final int MOST_SELECTORS = 64;

    /** The highest number reported for each selector, the least recently used first. */
    private final Map<String, Long> highest = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    /** Tells whether the message is yet to be reported for this selector, and notes that it now is. */
    boolean isNews(String selector, long sequenceNumber) {
        if (sequenceNumber <= highest.getOrDefault(selector, Long.MIN_VALUE)) {
            return false;
        }
        highest.put(selector, sequenceNumber);
        if (highest.size() > MOST_SELECTORS) {
            highest.remove(highest.keySet().iterator().next());
        }
        return true;
    }
}
