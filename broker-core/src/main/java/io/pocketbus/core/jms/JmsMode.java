package io.pocketbus.core.jms;

import io.pocketbus.ServiceBusException;
import io.pocketbus.core.Tier;

/** Which JMS a connection gets (JMS-1), and the words that refuse what it lacks (JMS-2). */
final class JmsMode {
    private final Tier tier;
    private final boolean isJms2;

    JmsMode(Tier tier, boolean wantsJms2) {
        if (wantsJms2 && tier != Tier.PREMIUM) {
            throw notImplemented(
                    "Full JMS 2.0 parity over AMQP is a feature supported only by a Premium Messaging namespace. This client asks for"
                            + " JMS 2.0 mode, as Microsoft's JMS library does, but the namespace's tier is " + tier
                            + ". Give it"
                            + " Tier.PREMIUM, or use JMS 1.1 mode: plain Qpid JMS, or in Spring, pricing-tier=standard.");
        }
        this.tier = tier;
        isJms2 = wantsJms2;
    }

    boolean isJms2() {
        return isJms2;
    }

    /** Throws in JMS 1.1 mode. The alternative is what the application can do there instead. */
    void requireJms2(String feature, String alternative) {
        if (!isJms2) {
            throw notImplemented(lacks(feature, alternative));
        }
    }

    String lacks(String feature, String alternative) {
        String cause = tier == Tier.PREMIUM
                ? "this client did not ask for JMS 2.0 mode. Connect with Microsoft's ServiceBusJmsConnectionFactory"
                : "the namespace's tier is " + tier
                        + ". Use Tier.PREMIUM with Microsoft's ServiceBusJmsConnectionFactory";
        return "JMS 1.1 mode has no " + feature + ", and " + cause + " (in Spring, pricing-tier=premium), or "
                + alternative + ".";
    }

    static ServiceBusException notImplemented(String message) {
        return new ServiceBusException(message, null, "amqp:not-implemented", false);
    }
}
