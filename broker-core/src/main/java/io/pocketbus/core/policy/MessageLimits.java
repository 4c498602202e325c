package io.pocketbus.core.policy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.spi.Plumbing;
import io.pocketbus.spi.Sizes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The limits on a message's properties, which hold when it is sent and when the broker adds to it. */
public final class MessageLimits {
    private MessageLimits() {}

    /** Says how the properties break their limits, if they do: 32 KB each and 64 KB together (MSG-7). */
    public static @Nullable String oversizedProperties(ServiceBusMessage message) {
        int size = Plumbing.propertiesSize(message);
        if (size <= TierLimits.MAX_PROPERTY_BYTES) {
            return null;
        }
        if (size > TierLimits.MAX_PROPERTIES_BYTES) {
            return "The properties take " + size + " bytes together, over the limit of 64 KB.";
        }
        for (Map.Entry<String, @Nullable Object> property :
                message.applicationProperties().entrySet()) {
            if (Sizes.ofProperty(property.getKey(), property.getValue()) > TierLimits.MAX_PROPERTY_BYTES) {
                return "The property '" + Names.shorten(property.getKey()) + "' is over the limit of 32 KB.";
            }
        }
        for (CorrelationField field : CorrelationField.values()) {
            if (Sizes.ofField(field.valueIn(message)) > TierLimits.MAX_PROPERTY_BYTES) {
                return "A system property is over the limit of 32 KB.";
            }
        }
        return null;
    }
}
