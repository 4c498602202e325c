package io.pocketbus.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.test.WithQueue;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** Runs tests on the shop with its settings for production, and holds each of them to never touching production. */
@SpringBootTest(classes = Shop.class, properties = "spring.config.name=shop")
@AutoConfigurePocketbus(
        queues = {"shipments", "returns", "refunds", "invoices", "questions", "answers", "audit"},
        startingAt = "2030-01-01T09:00:00Z")
@WithQueue(name = "orders", maxDeliveryCount = 3)
abstract class OnTheShop {
    private static final Production PRODUCTION = new Production();

    @Autowired
    Shop.Clerk clerk;

    @DynamicPropertySource
    static void locateProduction(DynamicPropertyRegistry properties) {
        properties.add("production.port", PRODUCTION::port);
    }

    @BeforeEach
    void theClerkWorksAsUsual() {
        clerk.work = item -> {};
    }

    @AfterEach
    void productionIsUntouched() throws IOException {
        assertThat(PRODUCTION.wasDialled()).as("production was dialled").isFalse();
        assertThat(Production.TOKEN_REQUESTS).as("requests for a token").hasValue(0);
    }
}
