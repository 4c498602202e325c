package io.pocketbus;

/** The three forms that AMQP gives a message body. */
public enum AmqpMessageBodyType {
    /** Opaque bytes, which is how text and JSON travel. */
    DATA,
    /** One or more lists of typed values. */
    SEQUENCE,
    /** One typed value. */
    VALUE
}
