package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.StorageException;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.store.Dump;
import io.pocketbus.core.store.Payloads;
import io.pocketbus.core.store.SimulatedDisk;
import io.pocketbus.core.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Edits a directory that holds one of everything, behind its checksums. It must be refused with a {@link
 * StorageException} that names it, or give a namespace that can be listed, closed and opened again.
 */
public final class StorageFuzzer {
    private static final List<Map<String, byte[]>> SAMPLES = List.of(
            load("format-1-log", "pocketbus-000000000001.wal"),
            load("format-1-snapshot", "pocketbus-000000000003.snapshot", "pocketbus-000000000003.wal"));
    /** A namespace starts a thread, and takes many times as long as decoding, so few inputs get one. */
    private static final int INPUTS_FOR_A_NAMESPACE = 24;

    private StorageFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        SimulatedDisk disk = edited(new Choices(data));
        try {
            if (Arrays.hashCode(data) % INPUTS_FOR_A_NAMESPACE == 0) {
                serve(disk);
                Outcomes.note("served");
            } else {
                Store.open(disk, StorageAccess.SMALL).close();
                Outcomes.note("decoded");
            }
        } catch (StorageException refusal) {
            check(refusal.getMessage().contains(disk.pathOf("")), "the directory is not named in " + refusal);
            Outcomes.note(
                    refusal.getMessage().contains("cannot be understood") ? "refused by a codec" : "refused otherwise");
        }
        check(disk.openFiles() == 0, "a file is left open");
    }

    private static void serve(SimulatedDisk disk) {
        try (Pocketbus bus = open(disk)) {
            Dump.of(bus);
        }
        try {
            open(disk).close();
        } catch (StorageException e) {
            throw new AssertionError("It opened once, and not again", e);
        }
    }

    private static Pocketbus open(SimulatedDisk disk) {
        return StorageAccess.on(disk, StorageAccess.SMALL)
                .time(VirtualTime.startingAt(Instant.parse("2030-01-01T02:00:00Z")))
                .build();
    }

    private static SimulatedDisk edited(Choices choices) {
        Map<String, byte[]> files = new TreeMap<>(choices.oneOf(SAMPLES));
        for (int edits = 1 + choices.below(2); edits > 0; edits--) {
            String name = List.copyOf(files.keySet()).get(choices.oneIn(8) ? files.size() - 1 : 0);
            files.put(name, editOnePayload(files.get(name), choices));
        }
        SimulatedDisk disk = new SimulatedDisk();
        files.forEach((name, file) -> disk.put(name, choices.oneIn(32) ? choices.edited(file) : file));
        return disk;
    }

    /** The longer a payload, the likelier it is to be the one. */
    private static byte[] editOnePayload(byte[] file, Choices choices) {
        int[] bytesToGo = {(choices.below(256) * 256 + choices.below(256)) % file.length};
        return Payloads.rewrite(file, payload -> {
            boolean chosen = bytesToGo[0] >= 0 && bytesToGo[0] < payload.length;
            bytesToGo[0] -= payload.length;
            return chosen ? choices.edited(payload) : payload;
        });
    }

    private static Map<String, byte[]> load(String sample, String... names) {
        Map<String, byte[]> files = new TreeMap<>();
        for (String name : names) {
            try (InputStream in = StorageFuzzer.class.getResourceAsStream("/storage/" + sample + "/" + name)) {
                files.put(name, in.readAllBytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return files;
    }
}
