package io.pocketbus.core.policy;

import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.TopicOptions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The checks on an entity's settings that depend on the namespace; the options' builders make the others. */
public final class SettingRules {
    private final DialectRules dialect;
    private final TierLimits limits;
    private final boolean declared;

    /** A declared topology may have been exported from a namespace, and so may give sizes as they are reported. */
    public SettingRules(TierLimits limits, DialectRules dialect, boolean declared) {
        this.dialect = dialect;
        this.limits = limits;
        this.declared = declared;
    }

    /**
     * Returns the wanted settings as they will read back, or throws.
     *
     * @param present the entity's settings so far, or null at its creation
     */
    @SuppressWarnings("unchecked") // A builder makes the kind of options that it came from.
    public <O extends EntityOptions> O check(O wanted, @Nullable O present) {
        requireFeature(wanted instanceof TopicOptions, "topics");
        EntityOptions.Builder<?> result = wanted.toBuilder();
        entity(wanted, result);
        if (limits.namespacePartitions() > 1 && result instanceof SendableOptions.Builder<?> destination) {
            destination.enablePartitioning(true);
        }
        if (present != null) {
            requireFixedSettingsUnchanged(present, result.build());
        }
        if (wanted instanceof SendableOptions sendable) {
            sendable(sendable, present != null, (SendableOptions.Builder<?>) result);
        }
        if (wanted instanceof ReceivableOptions receivable) {
            receivable(receivable);
        }
        return (O) result.build();
    }

    /** Returns a setting in which two options of one kind differ and which is fixed at creation (ENT-10), or null. */
    public static @Nullable EntitySetting<?> fixedDifference(EntityOptions a, EntityOptions b) {
        for (EntitySetting<?> setting : EntityKind.of(a).settings()) {
            if (setting.isFixed() && !Objects.equals(setting.valueIn(a), setting.valueIn(b))) {
                return setting;
            }
        }
        return null;
    }

    /** Basic deletes nothing for being idle (TIER-1), and its messages live 14 days at most (TIER-2). */
    private void entity(EntityOptions wanted, EntityOptions.Builder<?> result) {
        if (!wanted.status().isSettable()) {
            throw new IllegalArgumentException("The status " + wanted.status() + " is only ever reported. Use ACTIVE,"
                    + " DISABLED, SEND_DISABLED or RECEIVE_DISABLED.");
        }
        requireFeature(!wanted.autoDeleteOnIdle().equals(EntityOptions.UNLIMITED), "autoDeleteOnIdle");
        if (wanted.defaultMessageTimeToLive().equals(EntityOptions.UNLIMITED)) {
            result.defaultMessageTimeToLive(limits.maxTimeToLive());
        } else {
            requireFeature(
                    wanted.defaultMessageTimeToLive().compareTo(limits.maxTimeToLive()) > 0,
                    "a time to live over 14 days");
        }
    }

    /** Basic and Standard partition single entities, and Premium only a whole namespace (PAR-1). */
    private void sendable(SendableOptions wanted, boolean isUpdate, SendableOptions.Builder<?> result) {
        requireFeature(wanted.requiresDuplicateDetection(), "duplicate detection");
        if (wanted.enableExpress() && !limits.hasExpressEntities()) {
            throw new IllegalArgumentException("The " + limits.label() + " tier does not have express entities;"
                    + " Standard does. Leave enableExpress off, or build the namespace with tier(Tier.STANDARD).");
        }
        boolean partitioned = wanted.enablePartitioning() || limits.namespacePartitions() > 1;
        if (partitioned && limits.entityPartitions() * limits.namespacePartitions() == 1) {
            throw new IllegalArgumentException(
                    "On the Premium tier the whole namespace is partitioned or not; Basic and"
                            + " Standard partition single entities. Build the namespace with premiumPartitions(2) or (4).");
        }

        result.maxSizeInMegabytes(size(wanted.maxSizeInMegabytes(), partitioned, declared || isUpdate));
        result.maxMessageSizeInKilobytes(messageSize(wanted.maxMessageSizeInKilobytes()));
    }

    /** Only Premium can raise the size of a message. The other tiers accept just the size that they have (TIER-4). */
    private @Nullable Integer messageSize(@Nullable Integer wanted) {
        int least = limits.batchBytes() / TierLimits.KB;
        int greatest = limits.largestMessageBytes() / TierLimits.KB;
        if (wanted == null || wanted == least) {
            return limits.hasLargeMessages() ? least : null;
        }
        if (!limits.hasLargeMessages()) {
            throw new IllegalArgumentException(
                    "The " + limits.label() + " tier has no maxMessageSizeInKilobytes but " + least + ";"
                            + " Premium has others. Leave it unset, or build the namespace with tier(Tier.PREMIUM).");
        }
        if (wanted < least || wanted > greatest) {
            throw new IllegalArgumentException("maxMessageSizeInKilobytes must be from " + least + " to " + greatest
                    + ", but was " + wanted + ".");
        }
        return wanted;
    }

    /** Each partition gets the size, and the entity reports the sum, which an update sends back (TIER-5, PAR-8). */
    private long size(long wanted, boolean partitioned, boolean mayBeReported) {
        int factor = partitioned ? limits.entityPartitions() : 1;
        if (limits.entitySizes().contains(wanted)) {
            return wanted * factor;
        }
        if (mayBeReported && wanted % factor == 0 && limits.entitySizes().contains(wanted / factor)) {
            return wanted;
        }
        throw new IllegalArgumentException("On the " + limits.label() + " tier maxSizeInMegabytes must be one of "
                + limits.entitySizes() + ", but was " + wanted + ". Premium goes up to 81920.");
    }

    /** In the documented dialect, an entity with sessions cannot forward (FWD-4). */
    private void receivable(ReceivableOptions wanted) {
        requireFeature(wanted.requiresSession(), "sessions");

        if (wanted.requiresSession() && wanted.forwardTo() != null && !dialect.sessionEntitiesMayForward()) {
            throw new IllegalArgumentException(
                    "An entity that requires sessions cannot have forwardTo. Forwarding keeps"
                            + " the session id, so set requiresSession on the destination only.");
        }
        requireFeature(wanted.forwardTo() != null || wanted.forwardDeadLetteredMessagesTo() != null, "forwarding");
    }

    private void requireFeature(boolean used, String feature) {
        if (used && !limits.fullFeatured()) {
            throw new IllegalArgumentException(limits.lacks(feature));
        }
    }

    private static void requireFixedSettingsUnchanged(EntityOptions present, EntityOptions wanted) {
        EntitySetting<?> changed = fixedDifference(present, wanted);
        if (changed != null) {
            throw new IllegalArgumentException(
                    changed.name() + " is fixed when the entity is created, and is " + changed.valueIn(present)
                            + " here. Start from the entity's present options, or delete it and create it again.");
        }
    }
}
