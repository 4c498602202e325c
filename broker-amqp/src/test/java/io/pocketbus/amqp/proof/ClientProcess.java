package io.pocketbus.amqp.proof;

import io.pocketbus.proof.ChildJvm;
import io.pocketbus.proof.concurrency.Chance;
import io.pocketbus.proof.concurrency.Findings.Incident;
import io.pocketbus.proof.concurrency.Witness;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;

/** A JVM that works shifts until it is killed. Its calls of the {@link Witness} go to its parent, through its pipes. */
public final class ClientProcess {
    private static final int THREADS = 4;
    private static final Map<String, Method> METHODS =
            Arrays.stream(Witness.class.getMethods()).collect(Collectors.toMap(Method::getName, method -> method));

    private ClientProcess() {}

    /** Starts one, lets it make some hundreds of calls, and kills it. */
    static void runAndKill(Witness witness, int port, String certificate) {
        try {
            Process process = ChildJvm.command(ClientProcess.class, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                ObjectOutputStream out = new ObjectOutputStream(process.getOutputStream());
                write(out, port, certificate);
                ObjectInputStream in = new ObjectInputStream(process.getInputStream());
                for (int calls = Chance.between(200, 2000); calls > 0; calls--) {
                    write(out, METHODS.get((String) in.readObject()).invoke(witness, (Object[]) in.readObject()));
                }
                witness.note(Incident.PROCESS_KILLED);
            } finally {
                process.destroyForcibly().waitFor();
            }
        } catch (IOException | ReflectiveOperationException | InterruptedException e) {
            witness.fault(e);
        }
    }

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        ObjectInputStream in = new ObjectInputStream(System.in);
        ObjectOutputStream out = new ObjectOutputStream(System.out);
        int port = (Integer) in.readObject();
        SSLContext tls = Transport.trusting((String) in.readObject());
        InvocationHandler askParent = (proxy, method, arguments) -> {
            synchronized (in) {
                try {
                    write(out, method.getName(), arguments);
                    return in.readObject();
                } catch (IOException parentHasGone) {
                    Runtime.getRuntime().halt(1);
                    throw parentHasGone;
                }
            }
        };
        Witness witness = (Witness)
                Proxy.newProxyInstance(Witness.class.getClassLoader(), new Class<?>[] {Witness.class}, askParent);
        for (int i = 0; i < THREADS; i++) {
            new Thread(() -> {
                        while (true) {
                            new WireShift(witness, port, tls, false).run();
                        }
                    })
                    .start();
        }
    }

    private static void write(ObjectOutputStream out, Object... values) throws IOException {
        for (Object value : values) {
            out.writeObject(value);
        }
        out.flush();
    }
}
