package io.pocketbus.spring.listeners;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.support.destination.JmsDestinationAccessor;

/**
 * The threads of one polling container. Between two receives the namespace may see no consumer at all, and Spring
 * announces nothing, so only a thread's stack tells whether it is waiting for a message.
 */
final class JmsThreads implements Executor {
    private final Executor own;
    private final Set<Thread> running = ConcurrentHashMap.newKeySet();

    /** Takes the place of the executor of a container that has not started. */
    JmsThreads(DefaultMessageListenerContainer container) {
        own = (Executor) Objects.requireNonNull(new DirectFieldAccessor(container).getPropertyValue("taskExecutor"));
        container.setTaskExecutor(this);
    }

    @Override
    public void execute(Runnable task) {
        own.execute(() -> {
            running.add(Thread.currentThread());
            try {
                task.run();
            } finally {
                running.remove(Thread.currentThread());
            }
        });
    }

    /** Tells whether there is a thread, and each is in a receive or in the listener. */
    boolean areAllServing() {
        return !running.isEmpty() && findAway() == null;
    }

    /** Returns another thread that is connecting, committing, recovering or handling an error. */
    @Nullable
    Thread findAway() {
        for (Thread thread : running) {
            if (!thread.equals(Thread.currentThread()) && !isServing(thread)) {
                return thread;
            }
        }
        return null;
    }

    private static boolean isServing(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            boolean receives = frame.getClassName().equals(JmsDestinationAccessor.class.getName())
                    && frame.getMethodName().equals("receiveFromConsumer");
            if (receives || frame.getClassName().equals(JmsListeners.Reporting.class.getName())) {
                return true;
            }
        }
        return false;
    }
}
