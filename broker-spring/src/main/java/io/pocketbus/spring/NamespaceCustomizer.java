package io.pocketbus.spring;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Tier;
import io.pocketbus.spring.guard.Guard;
import io.pocketbus.spring.listeners.Listeners;
import io.pocketbus.spring.redirect.Redirection;
import io.pocketbus.test.ApplicationClock;
import io.pocketbus.test.Faults;
import io.pocketbus.test.TestNamespace;
import io.pocketbus.test.setup.Blueprint;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;

/**
 * Gives a context its namespace, just before it starts. Spring shares a context between test classes only if their
 * customizers are equal.
 */
record NamespaceCustomizer(Blueprint blueprint, boolean namesTier) implements ContextCustomizer {
    static final String NAMESPACE = "pocketbusTestNamespace";

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        DefaultListableBeanFactory beans = (DefaultListableBeanFactory) context.getBeanFactory();
        ApplicationContext parent = context.getParent();
        // The contexts of a hierarchy are one application.
        TestNamespace namespace = parent != null && parent.containsBean(NAMESPACE)
                ? parent.getBean(NAMESPACE, TestNamespace.class)
                : open(context.getEnvironment(), beans);

        beans.registerSingleton("pocketbusRedirection", new Redirection(namespace));
        beans.addBeanPostProcessor(new VirtualClockBeans(namespace));
        Startup.begin(context, namespace, Listeners.of(context, namespace));
    }

    private TestNamespace open(Environment environment, DefaultListableBeanFactory beans) {
        Blueprint wanted = blueprint.copy();
        wanted.applicationClock = ApplicationClock.REAL;
        String jmsTier =
                Binder.get(environment).bind(Redirection.JMS_TIER, String.class).orElse("");
        if (!namesTier && jmsTier.equalsIgnoreCase("premium")) {
            wanted.tier = Tier.PREMIUM;
        }
        TestNamespace namespace = TestNamespace.open(wanted);
        // A client's host is checked when it is built, but its port is known only when it is about to connect.
        namespace.refuseOtherEndpoints(address -> Guard.refuse("A Service Bus client", address));
        // Beans are destroyed in reverse order, so the namespace outlives the application's clients.
        beans.registerDisposableBean(NAMESPACE, namespace::close);
        beans.registerSingleton(NAMESPACE, namespace);
        beans.registerSingleton("pocketbus", namespace.bus());
        beans.registerSingleton("pocketbusTime", namespace.time());
        beans.registerSingleton("pocketbusFaults", Faults.of(namespace.bus()));
        beans.registerSingleton("pocketbusEndpoint", namespace.provide(AmqpEndpoint.class));
        return namespace;
    }
}
