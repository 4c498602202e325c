package io.pocketbus.amqp.proof;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A few floods in each build; {@code -Dfloods='.*'} runs them all. */
class WireFloodTest {
    @TestFactory
    Stream<DynamicTest> inMemory(@TempDir Path directory) {
        String inEachBuild =
                "unfinished transfers over TLS|a crowd's large messages over WEB_SOCKET|selectors over JMS|(long batches|dense JSON) over REST|(rules|dense XML) over Atom";
        return Flood.tests(floods(Transport.values()), inEachBuild, SmallServer.class, directory, false);
    }

    @TestFactory
    Stream<DynamicTest> onStorage(@TempDir Path directory) {
        return Flood.tests(floods(Transport.PLAIN), "large messages over PLAIN", SmallServer.class, directory, true);
    }

    private static List<Flood> floods(Transport... transports) {
        List<Flood> floods = new ArrayList<>(HttpFloods.all());
        floods.addAll(JmsFloods.all());
        for (Transport transport : transports) {
            floods.addAll(new AmqpFloods(transport).all());
        }
        return floods;
    }
}
