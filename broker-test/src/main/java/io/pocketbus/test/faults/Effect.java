package io.pocketbus.test.faults;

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
        return switch (this) {
            case SERVER_BUSY, TIMEOUT, CONNECTION -> true;
            case LOST_ACKNOWLEDGEMENT -> call.kind() == Call.Kind.SEND;
            case LOST_COMPLETION -> call.kind() == Call.Kind.COMPLETE && !call.inTransaction();
            case LOST_LOCKS -> call.kind() == Call.Kind.COMPLETE || call.kind() == Call.Kind.RENEW_LOCK;
        };
    }
}
