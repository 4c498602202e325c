package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.MethodEntryEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.MethodEntryRequest;
import java.io.IOException;
import java.util.concurrent.FutureTask;

/** Counts work rather than timing it: a debugger counts the calls to the engine's methods in a JVM of its own. */
final class CountedJvm implements AutoCloseable {
    private final VirtualMachine jvm;
    private final FutureTask<Integer> count = new FutureTask<>(this::countCalls);

    CountedJvm(Class<?> program, String programArguments) throws Exception {
        LaunchingConnector launcher = Bootstrap.virtualMachineManager().defaultConnector();
        var arguments = launcher.defaultArguments();
        arguments.get("options").setValue("-cp \"" + System.getProperty("java.class.path") + "\"");
        arguments.get("main").setValue(program.getName() + " " + programArguments);
        jvm = launcher.launch(arguments);
        // The first event is the JVM's start. Resuming before it has come would leave the JVM suspended for good.
        jvm.eventQueue().remove().resume();
    }

    String readLine() throws IOException {
        return jvm.process().inputReader(UTF_8).readLine();
    }

    void writeLine() throws IOException {
        jvm.process().getOutputStream().write('\n');
        jvm.process().getOutputStream().flush();
    }

    void startCounting() {
        MethodEntryRequest calls = jvm.eventRequestManager().createMethodEntryRequest();
        calls.addClassFilter("io.pocketbus.core.*");
        // The heap's own steps grow with the logarithm of its size, which would blur the line that the tests draw.
        calls.addClassExclusionFilter("*.DeadlineHeap");
        calls.setSuspendPolicy(EventRequest.SUSPEND_NONE);
        calls.enable();
        // The program would be held up once some thousands of its calls were waiting to be counted.
        new Thread(count, "call-counter").start();
    }

    /** The program must exit at the end of its input. Ending it from here would lose the calls not yet reported. */
    int exitAndCount() throws Exception {
        jvm.process().getOutputStream().close();
        return count.get();
    }

    private int countCalls() throws InterruptedException {
        int calls = 0;
        while (true) {
            for (Event event : jvm.eventQueue().remove()) {
                if (event instanceof VMDisconnectEvent) {
                    return calls;
                }
                calls += event instanceof MethodEntryEvent ? 1 : 0;
            }
        }
    }

    @Override
    public void close() {
        jvm.process().destroyForcibly();
    }
}
