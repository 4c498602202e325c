package io.pocketbus.examples.orders;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Takes customers' money. */
@FunctionalInterface
public interface Payments {
    /** Charges for an order, or throws. */
    void charge(Order order);

    /** Returns payments that charge each order once, however often it is delivered. A real ledger is a database. */
    default Payments oncePerOrder() {
        Map<String, Order> ledger = new ConcurrentHashMap<>();
        return order -> ledger.computeIfAbsent(order.id(), id -> {
            charge(order);
            return order;
        });
    }
}
