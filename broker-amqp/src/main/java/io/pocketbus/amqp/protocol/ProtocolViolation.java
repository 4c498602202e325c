package io.pocketbus.amqp.protocol;

/** Says that a client has broken AMQP's rules, which ends its connection. */
public final class ProtocolViolation extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String condition;

    ProtocolViolation(String condition, String description) {
        super(description);
        this.condition = condition;
    }

    /** For a frame that is not allowed at this point. */
    static ProtocolViolation illegalState(String description) {
        return new ProtocolViolation("amqp:illegal-state", description);
    }

    /** Returns AMQP's name for the error. */
    public String condition() {
        return condition;
    }
}
