package io.pocketbus.test.sdk;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Optional;

/** Reads from the stack which part of the SDK is calling Reactor. */
final class Callers {
    private static final StackWalker STACK = StackWalker.getInstance();
    /** The SDK's own frames lie near the top, above whatever called it. */
    private static final int DEPTH = 80;

    private Callers() {}

    /** Returns the simple names of the SDK's outermost classes that are on the stack. */
    static List<String> sdkClasses() {
        return STACK.walk(frames -> frames.limit(DEPTH)
                .filter(Callers::isSdk)
                .map(Callers::simpleName)
                .toList());
    }

    /** Returns the simple name of the class that is calling {@code Mono.delay}, if it is the SDK's. */
    static Optional<String> callerOfMonoDelay() {
        return STACK.walk(frames -> frames.dropWhile(frame -> !isMonoDelay(frame))
                .dropWhile(Callers::isMonoDelay)
                .findFirst()
                .filter(Callers::isSdk)
                .map(Callers::simpleName));
    }

    /** Tells whether the SDK is scheduling its pause between one link or session and the next, which is no operator. */
    static boolean isPauseBetweenLinks() {
        return STACK.walk(
                frames -> frames.dropWhile(frame -> frame.getClassName().startsWith("io.pocketbus.test.sdk.")
                                || frame.getClassName().startsWith("reactor.core.scheduler."))
                        .findFirst()
                        .filter(frame -> isSdk(frame) && simpleName(frame).equals("MessageFlux"))
                        .isPresent());
    }

    /** Tells whether it is the SDK itself, and not the application, that is calling a received message's getter. */
    static boolean isSdkReadingAMessage() {
        return STACK.walk(
                frames -> frames.dropWhile(frame -> frame.getClassName().startsWith("io.pocketbus.test.sdk.")
                                || simpleName(frame).equals("ServiceBusReceivedMessage"))
                        .findFirst()
                        .filter(Callers::isSdk)
                        .isPresent());
    }

    private static boolean isMonoDelay(StackFrame frame) {
        return frame.getClassName().equals("reactor.core.publisher.Mono")
                && frame.getMethodName().equals("delay");
    }

    private static boolean isSdk(StackFrame frame) {
        return frame.getClassName().startsWith("com.azure.messaging.servicebus.")
                || frame.getClassName().startsWith("com.azure.core.amqp.");
    }

    private static String simpleName(StackFrame frame) {
        String name = frame.getClassName();
        int nested = name.indexOf('$');
        return name.substring(name.lastIndexOf('.') + 1, nested < 0 ? name.length() : nested);
    }
}
