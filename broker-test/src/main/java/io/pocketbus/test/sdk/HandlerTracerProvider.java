package io.pocketbus.test.sdk;

import com.azure.core.util.Context;
import com.azure.core.util.TracingOptions;
import com.azure.core.util.tracing.StartSpanOptions;
import com.azure.core.util.tracing.Tracer;
import com.azure.core.util.tracing.TracerProvider;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Shows the exceptions of the SDK's handlers to the test's report. The SDK has one tracer, so this gives way to any other
 * on the class path, such as OpenTelemetry's.
 */
public final class HandlerTracerProvider implements TracerProvider {
    /** Creates the provider, as azure-core does when it finds it among the services. */
    public HandlerTracerProvider() {}

    @Override
    public Tracer createTracer(
            String library, @Nullable String version, @Nullable String azNamespace, @Nullable TracingOptions options) {
        return Other.PROVIDER == null
                ? new HandlerTracer(library.equals("azure-messaging-servicebus") && SdkFollower.anyIsOpen())
                : Other.PROVIDER.createTracer(library, version, azNamespace, options);
    }

    /** Looked up once, when the first client is built. */
    private static final class Other {
        static final @Nullable TracerProvider PROVIDER =
                ServiceLoader.load(TracerProvider.class, TracerProvider.class.getClassLoader()).stream()
                        .filter(provider -> provider.type() != HandlerTracerProvider.class)
                        .findFirst()
                        .map(ServiceLoader.Provider::get)
                        .orElse(null);
    }

    private record HandlerTracer(boolean isEnabled) implements Tracer {
        private static final String HANDLED_ENTITY = "io.pocketbus.handledEntity";

        @Override
        public Context start(String name, StartSpanOptions options, Context context) {
            // A settlement's span would inherit the handler's, and its failure is not one that the handler threw.
            return name.equals("ServiceBus.process")
                    ? context.addData(HANDLED_ENTITY, options.getAttributes().get(ENTITY_PATH_KEY))
                    : Context.NONE;
        }

        @Override
        public Context start(String name, Context context) {
            return context;
        }

        @Override
        public void end(@Nullable String condition, @Nullable Throwable failure, Context context) {
            if (failure != null) {
                context.getData(HANDLED_ENTITY).ifPresent(path -> SdkFollower.handlerFailed(path.toString(), failure));
            }
        }

        @Override
        public void setAttribute(String key, String value, Context context) {}
    }
}
