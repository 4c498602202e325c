package io.pocketbus.spring.guard;

import com.azure.core.util.Context;
import com.azure.core.util.MetricsOptions;
import com.azure.core.util.TelemetryAttributes;
import com.azure.core.util.metrics.DoubleHistogram;
import com.azure.core.util.metrics.LongCounter;
import com.azure.core.util.metrics.Meter;
import com.azure.core.util.metrics.MeterProvider;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts the guard in the way of every sender, receiver and processor, wherever the application builds it.
 *
 * <p>A meter is the SDK's only public hook that learns a client's host before the client connects: the SDK names the
 * host in the attributes that it prepares while it builds the client. Nothing is measured.
 */
public final class MessagingGuard implements MeterProvider {
    private static final String SERVICE_BUS_LIBRARY = "azure-messaging-servicebus";

    /** Creates the provider, as azure-core's service loader does. */
    public MessagingGuard() {}

    /** Throws unless azure-core has chosen this provider, for it uses only the first on the class path. */
    public static void requireInPlace() {
        Meter chosen = MeterProvider.getDefaultProvider().createMeter(SERVICE_BUS_LIBRARY, "", null);
        if (!(chosen instanceof HostCheck)) {
            throw new IllegalStateException("Pocketbus cannot keep this test away from real namespaces, because "
                    + chosen.getClass().getName() + " has taken azure-core's hook for metrics. List broker-spring"
                    + " before that library among the dependencies, or leave the library out of the tests.");
        }
    }

    @Override
    public Meter createMeter(String libraryName, @Nullable String libraryVersion, @Nullable MetricsOptions options) {
        return new HostCheck(Guard.isArmed() && SERVICE_BUS_LIBRARY.equals(libraryName));
    }

    private record HostCheck(boolean isEnabled) implements Meter {
        @Override
        public TelemetryAttributes createAttributes(Map<String, Object> attributes) {
            if (isEnabled && attributes.get("hostName") instanceof String host) {
                Object entity = attributes.get("entityName");
                Guard.check("A Service Bus client" + (entity == null ? "" : " of '" + entity + "'"), host);
            }
            return Unmeasured.INSTANCE;
        }

        @Override
        public DoubleHistogram createDoubleHistogram(String name, String description, String unit) {
            return Unmeasured.INSTANCE;
        }

        @Override
        public LongCounter createLongCounter(String name, String description, String unit) {
            return Unmeasured.INSTANCE;
        }

        @Override
        public LongCounter createLongUpDownCounter(String name, String description, String unit) {
            return Unmeasured.INSTANCE;
        }

        @Override
        public void close() {}
    }

    private enum Unmeasured implements TelemetryAttributes, DoubleHistogram, LongCounter {
        INSTANCE;

        @Override
        public void record(double value, TelemetryAttributes attributes, Context context) {}

        @Override
        public void add(long value, TelemetryAttributes attributes, Context context) {}

        @Override
        public boolean isEnabled() {
            return false;
        }
    }
}
