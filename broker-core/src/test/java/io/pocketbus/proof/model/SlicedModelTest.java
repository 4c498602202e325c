package io.pocketbus.proof.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.proof.ChildJvm;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The model knows nothing of slices. With the smallest, every job is a large one and entities are in arrears all the
 * time; they stay so as long as nobody looks at the whole namespace.
 */
class SlicedModelTest {
    @Test
    @Timeout(value = 14, unit = TimeUnit.MINUTES)
    void noCallCanTellThatWorkIsDoneInSlices(@TempDir Path directory) throws Exception {
        String output = ChildJvm.run(
                directory,
                Trials.class,
                "-Dio.pocketbus.sliceSize=1",
                "-Dmodel.inspectEvery=30",
                "-Dmodel.seed=" + ModelTest.FIRST_SEED,
                "-Dmodel.operations=" + ModelTest.OPERATIONS);

        assertThat(output).contains("operations agreed");
    }

    static final class Trials {
        public static void main(String[] args) {
            ModelTest.runTrials();
        }
    }
}
