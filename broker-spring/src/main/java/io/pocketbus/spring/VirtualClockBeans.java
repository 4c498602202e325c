package io.pocketbus.spring;

import io.pocketbus.test.ApplicationClock;
import io.pocketbus.test.TestNamespace;
import java.time.Clock;
import java.time.InstantSource;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Puts the virtual clock in the place of the application's. An application without such a bean reads the real one. */
final class VirtualClockBeans implements BeanPostProcessor {
    private final TestNamespace namespace;

    VirtualClockBeans(TestNamespace namespace) {
        this.namespace = namespace;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A subclass of the application's own may be injected by its type, which the virtual clock does not have.
        if (!(bean instanceof InstantSource)
                || !Clock.class.getModule().equals(bean.getClass().getModule())) {
            return bean;
        }
        namespace.applicationClock(ApplicationClock.VIRTUAL);
        Clock virtual = namespace.time().clock();
        return bean instanceof Clock clock ? virtual.withZone(clock.getZone()) : virtual;
    }
}
