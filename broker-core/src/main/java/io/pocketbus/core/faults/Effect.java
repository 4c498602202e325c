package io.pocketbus.core.faults;

import io.pocketbus.core.hooks.Call;

/** What a fault does to a call. */
public enum Effect {
    SERVER_BUSY("the server was busy"),
    TIMEOUT("it timed out"),
    CONNECTION("the connection failed"),
    LOST_ACKNOWLEDGEMENT("it took effect, but its acknowledgement was lost"),
    LOST_COMPLETION("it seemed to succeed, but never reached the broker"),
    LOST_LOCKS("the entity's locks were lost just before");

    final String description;

    Effect(String description) {
        this.description = description;
    }

    boolean suits(Call call) {
        return suits(call.kind()) && !(this == LOST_COMPLETION && call.inTransaction());
    }

    boolean suits(Call.Kind kind) {
        return switch (this) {
            case SERVER_BUSY, TIMEOUT, CONNECTION -> true;
            case LOST_ACKNOWLEDGEMENT -> kind == Call.Kind.SEND;
            case LOST_COMPLETION -> kind == Call.Kind.COMPLETE;
            case LOST_LOCKS -> kind == Call.Kind.COMPLETE || kind == Call.Kind.RENEW_LOCK;
        };
    }
}
