package io.pocketbus.examples.spring;

import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusErrorHandler;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The starter builds a processor and a sender from application.properties, and starts the processor. */
@SpringBootApplication
public class WarehouseApplication {
    private static final Logger LOG = LoggerFactory.getLogger(WarehouseApplication.class);

    /** Runs the application. */
    public static void main(String[] args) {
        SpringApplication.run(WarehouseApplication.class, args);
    }

    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    @Bean
    ServiceBusErrorHandler errorHandler() {
        return context -> LOG.warn("Processing orders failed", context.getException());
    }
}
