package io.pocketbus.spring;

import io.pocketbus.spring.guard.Guard;
import io.pocketbus.spring.listeners.Listeners;
import io.pocketbus.test.TestNamespace;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.ContextStartedEvent;

/**
 * Attends a context while it starts, and when Spring 7 restarts one that it had paused in its cache. Meanwhile the SDK
 * work that begins belongs to the namespace. At the end the listeners have attached, or a refused client has failed it.
 */
final class Startup implements SmartLifecycle, ApplicationListener<ApplicationEvent> {
    private final ConfigurableApplicationContext context;
    private final TestNamespace namespace;
    private final Listeners listeners;
    private @Nullable Attendance attendance;
    private boolean running;

    private Startup(ConfigurableApplicationContext context, TestNamespace namespace, Listeners listeners) {
        this.context = context;
        this.namespace = namespace;
        this.listeners = listeners;
    }

    static void begin(ConfigurableApplicationContext context, TestNamespace namespace, Listeners listeners) {
        Startup startup = new Startup(context, namespace, listeners);
        DefaultListableBeanFactory beans = (DefaultListableBeanFactory) context.getBeanFactory();
        beans.registerSingleton("pocketbusStartup", startup);
        // A start that fails destroys its beans, and publishes no event.
        beans.registerDisposableBean("pocketbusStartup", startup::leave);
        startup.attend();
    }

    /** Starts before every listener of the application. */
    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }

    @Override
    public void start() {
        attend();
        listeners.beforeStart();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (attendance == null || !endsTheStart(event)) {
            return;
        }
        Guard.Watch watch = attendance.watch();
        try {
            watch.requireNoRefusal();
            listeners.awaitAttached();
            watch.requireNoRefusal();
        } finally {
            leave();
        }
    }

    /** Spring Boot calls the application's runners after the refresh, and those may start processors too. */
    private boolean endsTheStart(ApplicationEvent event) {
        if (event instanceof ApplicationReadyEvent ready) {
            return context.equals(ready.getApplicationContext());
        }
        boolean isBoot = context.containsLocalBean("springApplicationArguments");
        return context.equals(event.getSource())
                && (event instanceof ContextStartedEvent || (event instanceof ContextRefreshedEvent && !isBoot));
    }

    private void attend() {
        if (attendance == null) {
            attendance = new Attendance(namespace.bindThread(), Guard.watch());
        }
    }

    private void leave() {
        if (attendance != null) {
            attendance.watch().close();
            attendance.binding().close();
            attendance = null;
        }
    }

    private record Attendance(TestNamespace.Binding binding, Guard.Watch watch) {}
}
