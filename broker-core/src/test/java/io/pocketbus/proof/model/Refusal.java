package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusException;

/** The model's way to say which exception the engine has to throw. */
final class Refusal extends RuntimeException {
    static final Class<ServiceBusException> NOT_ALLOWED = ServiceBusException.class;
    private static final long serialVersionUID = 1L;

    final Class<? extends RuntimeException> type;

    Refusal(Class<? extends RuntimeException> type) {
        super(type.getSimpleName(), null, false, false);
        this.type = type;
    }

    static void require(boolean condition, Class<? extends RuntimeException> otherwise) {
        if (!condition) {
            throw new Refusal(otherwise);
        }
    }
}
