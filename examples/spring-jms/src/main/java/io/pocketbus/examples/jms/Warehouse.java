package io.pocketbus.examples.jms;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;

/** Ships each order that is in stock. */
@SpringBootApplication
public class Warehouse {
    private final JmsTemplate jms;

    Warehouse(JmsTemplate jms) {
        this.jms = jms;
    }

    /** Runs the application. */
    public static void main(String[] args) {
        SpringApplication.run(Warehouse.class, args);
    }

    @JmsListener(destination = "orders")
    void onOrder(String item) {
        if (item.equals("unicorn")) {
            throw new IllegalStateException("Out of stock: " + item);
        }
        jms.convertAndSend("shipments", item);
    }
}
