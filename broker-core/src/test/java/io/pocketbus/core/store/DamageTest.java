package io.pocketbus.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.StorageException;
import io.pocketbus.core.Tier;
import io.pocketbus.core.journal.Effect;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Directories that cannot be opened, or only in part. */
class DamageTest extends StorageFixture {
    private static final String FIRST_LOG = Format.name(1, Format.LOG);

    @Test
    void aFlippedBitAnywhereIsRefusedOrCostsNoMessage() {
        Map<String, byte[]> files = aSnapshotAndALog();
        List<String> messages = bodies("orders");
        int refused = 0;
        int flipped = 0;
        for (String name : files.keySet()) {
            for (int offset = 0; offset < files.get(name).length; offset++, flipped++) {
                byte[] damaged = files.get(name).clone();
                damaged[offset] ^= (byte) (1 << offset % 8);
                disk = new SimulatedDisk();
                files.forEach(disk::put);
                disk.put(name, damaged);
                Map<String, byte[]> before = disk.files();
                try (Pocketbus reopened = builder().build()) {
                    bus = reopened;
                    assertThat(bodies("orders")).isEqualTo(messages);
                } catch (StorageException e) {
                    assertThat(e).hasMessageContaining(name + " is damaged at offset ");
                    assertThat(disk.files()).usingRecursiveComparison().isEqualTo(before);
                    assertThat(disk.openFiles()).isZero();
                    refused++;
                }
            }
        }
        // Only the record that closing wrote can be taken for a torn one.
        assertThat(refused).isBetween(flipped - 80, flipped - 1);
    }

    @Test
    void aCountBeyondItsRecordIsDamageThoughTheChecksumHolds() {
        byte[] largestList = {-1, -1, -1, -1, 7};
        byte[] longestText = {-128, -128, -128, -128, 16};

        assertThatThrownBy(() -> new Input(largestList, new Texts()).list(Input::flag))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> new Input(longestText, new Texts()).text())
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aRecordThatDoesNotFitItsEntityIsDamageThoughTheChecksumHolds() {
        open().admin().createQueue("orders");
        bus.close();
        Output ofNoPartition = new Output();
        new EffectCodec().write(ofNoPartition, new Effect.Numbered("orders", 97, 1));
        byte[] more = Arrays.copyOf(ofNoPartition.buffer().array(), ofNoPartition.size());
        int[] records = {0};
        disk.put(
                FIRST_LOG,
                Payloads.rewrite(disk.files().get(FIRST_LOG), payload -> ++records[0] == 3 ? more : payload));

        assertThatThrownBy(this::open).isInstanceOf(StorageException.class).hasMessageContaining("do not fit together");
    }

    @Test
    void aMissingFileOrACutSnapshotIsRefused() {
        Map<String, byte[]> files = aSnapshotAndALog();
        for (String name : files.keySet()) {
            disk = new SimulatedDisk();
            files.forEach((other, bytes) -> {
                if (!other.equals(name)) {
                    disk.put(other, bytes);
                }
            });
            assertThatThrownBy(this::open).isInstanceOf(StorageException.class).hasMessageContaining("is missing");

            if (name.endsWith(Format.SNAPSHOT)) {
                disk.put(name, Arrays.copyOf(files.get(name), files.get(name).length - Format.RECORD_HEADER_BYTES));
                assertThatThrownBy(this::open).hasMessageContaining(name + " is damaged at offset");
            }
        }
    }

    @Test
    void aDirectoryThatHasLostItsFirstLogIsNotTakenForANewOne(@TempDir Path directory) throws IOException {
        open(Pocketbus.builder().storage(directory)).admin().createQueue("orders");
        bus.close();
        Files.delete(directory.resolve(FIRST_LOG));

        assertThatThrownBy(() -> open(Pocketbus.builder().storage(directory)))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining(FIRST_LOG + " is missing");
    }

    @Test
    void aDamagedLastRecordIsCutEvenIfItsMessageHoldsALog() {
        open().admin().createQueue("orders");
        for (int i = 0; i < 10; i++) {
            send("orders", "earlier");
        }
        bus.close();
        byte[] anotherLog = disk.files().get(FIRST_LOG);
        disk = new SimulatedDisk();
        open().admin().createQueue("orders");
        send("orders", "kept");
        bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of(anotherLog));
        disk = disk.afterKill();
        byte[] log = disk.files().get(FIRST_LOG);
        int last = log.length - 1;
        while (log[last] == 0) {
            last--;
        }
        log[last] ^= 1;
        disk.put(FIRST_LOG, log);

        open();
        send("orders", "next");
        cutPower();

        assertThat(bodies("orders")).containsExactly("kept", "next");
    }

    @Test
    void aNewerFormatIsNamed() {
        open().close();
        byte[] log = disk.files().get(FIRST_LOG);
        int checked = Format.FILE_HEADER_BYTES - 4;
        ByteBuffer.wrap(log)
                .putInt(8, Format.VERSION + 1)
                .putInt(checked, Format.checksum(ByteBuffer.wrap(log), 0, checked));
        disk.put(FIRST_LOG, log);

        assertThatThrownBy(this::open)
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("has format " + (Format.VERSION + 1), "a later one");
    }

    @Test
    void anotherTierIsRefusedAndChangesNothing() {
        open().admin().createQueue("orders");
        bus.close();

        assertThatThrownBy(() -> open(builder().tier(Tier.PREMIUM)))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("Standard", "Premium");
        assertThat(open().admin().queueExists("orders")).isTrue();
    }

    @Test
    void aSecondOpenerIsRefusedUntilTheFirstCloses(@TempDir Path directory) {
        open(Pocketbus.builder().storage(directory));

        assertThatThrownBy(Pocketbus.builder().storage(directory.resolve("."))::build)
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("in use by another namespace");
        bus.close();
        open(Pocketbus.builder().storage(directory));
    }

    @Test
    void aFileIsNoDirectoryAndOtherFilesAreLeftAlone(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("notes.unfinished"), "mine");

        assertThatThrownBy(Pocketbus.builder().storage(file)::build)
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("Name a directory");
        open(Pocketbus.builder().storage(directory)).close();
        assertThat(file).hasContent("mine");
    }

    /** Returns the files of a closed namespace, and leaves a copy of it open. */
    private Map<String, byte[]> aSnapshotAndALog() {
        tuning = StorageAccess.TINY;
        open().admin().createQueue("orders");
        send("orders", "x".repeat(5000));
        bus.purge("orders");
        send("orders", "a", "b");
        bus.close();
        tuning = Tuning.DEFAULT;
        open();
        send("orders", "c");
        bus.close();
        Map<String, byte[]> files = disk.files();
        assertThat(files).hasSize(2);
        open();
        return files;
    }
}
