package io.pocketbus.proof.concurrency;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.ObjectName;

/** What is alive in this JVM. */
public final class Heap {
    private Heap() {}

    public static long live() {
        // The serial collector leaves some dead objects in place in all but every fourth full collection.
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            ManagementFactory.getMemoryMXBean().gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return least;
    }

    /** Counts the live objects of each class whose name matches. */
    public static Map<String, Long> census(String classNames) throws JMException {
        String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {null},
                        new String[] {String[].class.getName()});
        Map<String, Long> counts = new TreeMap<>();
        histogram
                .lines()
                .map(line -> line.strip().split(" +", -1))
                .filter(columns -> columns.length > 3 && columns[3].matches(classNames))
                .forEach(columns -> counts.put(columns[3], Long.valueOf(columns[1])));
        return counts;
    }
}
