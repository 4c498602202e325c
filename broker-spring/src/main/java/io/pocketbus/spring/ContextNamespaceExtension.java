package io.pocketbus.spring;

import io.pocketbus.spring.guard.Guard;
import io.pocketbus.test.PocketbusExtension;
import io.pocketbus.test.TestNamespace;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** Runs each test as the test kit does, but on the namespace of its application context and under the guard. */
final class ContextNamespaceExtension extends PocketbusExtension {
    private static final ExtensionContext.Namespace STORE = ExtensionContext.Namespace.create(Guard.class);

    ContextNamespaceExtension() {
        super(test -> SpringExtension.getApplicationContext(test)
                .getBean(NamespaceCustomizer.NAMESPACE, TestNamespace.class));
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        super.beforeEach(test);
        test.getStore(STORE).put(Guard.Watch.class, Guard.watch());
    }

    @Override
    public void afterEach(ExtensionContext test) {
        try (Guard.Watch watch = test.getStore(STORE).remove(Guard.Watch.class, Guard.Watch.class)) {
            super.afterEach(test);
            if (watch != null) {
                watch.requireNoRefusal();
            }
        }
    }
}
