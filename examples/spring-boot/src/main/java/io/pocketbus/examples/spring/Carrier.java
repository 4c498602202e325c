package io.pocketbus.examples.spring;

import java.time.Clock;
import java.time.LocalDate;
import org.springframework.stereotype.Component;

/** Says when a parcel will arrive. */
@Component
class Carrier {
    private final Clock clock;

    Carrier(Clock clock) {
        this.clock = clock;
    }

    LocalDate arrival() {
        return LocalDate.now(clock).plusDays(2);
    }
}
