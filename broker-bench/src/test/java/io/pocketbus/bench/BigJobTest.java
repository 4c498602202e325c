package io.pocketbus.bench;

import static org.assertj.core.api.Assertions.assertThatNoException;

import io.pocketbus.bench.scale.BigJob;
import io.pocketbus.bench.scale.Stall;
import java.time.Duration;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class BigJobTest {
    @ParameterizedTest
    @EnumSource
    void aJobPassesItsOwnCheckWhileAnotherQueueIsInUse(BigJob job) {
        assertThatNoException().isThrownBy(() -> new Stall(job, 4_000).round(Duration.ZERO));
    }
}
