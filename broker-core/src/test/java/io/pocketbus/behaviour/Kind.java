package io.pocketbus.behaviour;

/** The two things that can be received from, which behave alike (ENT-1). */
public enum Kind {
    QUEUE,
    SUBSCRIPTION
}
